import { groups, median } from 'd3';
import { formatName, formatTerm, type Term } from '../../core/term.js';
import { counted, printable } from '../../core/text.js';
import { brief } from '../../trace/text-digits.js';
import type { FittedParameter, ModelFit } from './result.js';

const setting = (name: string, value: Term): string => `${formatName(name)} = ${formatTerm(value)}`;

function remarkOn({ low, high, reason }: FittedParameter): string {
  const interval = low === null || high === null ? [] : [`95% interval ${brief(low)} to ${brief(high)}`];
  return [...interval, ...(reason ? [reason] : [])].join('; ');
}

/** The estimates in the notation. It uses no model itself, so that the model can use it. */
export function fittedFile({ parameters, settings, n, rmse, variant }: ModelFit): string {
  const own = parameters.filter(({ participant }) => participant !== undefined);
  const lines = [
    `# The values that leadsto fit found${variant ? ` for ${printable(variant)}` : ''}, from ${counted(n, 'observation')}, with an RMSE of ${brief(rmse)}.`,
    '# A model takes them with: use "fitted.leadsto"',
    '',
    ...Object.entries(settings).map(([name, value]) => `set ${setting(name, value)} # set, and not fitted`),
    ...parameters
      .filter((each) => !own.includes(each))
      .map((each) => `set ${setting(each.name, each.estimate)} # ${remarkOn(each)}`),
    // The lower median is a value that the parameter can take, even if it takes only some.
    ...groups(own, ({ name }) => name).map(([name, all]) => {
      const middle = median(all, ({ estimate }) => estimate) as number;
      const value = Math.max(...all.map(({ estimate }) => estimate).filter((estimate) => estimate <= middle));
      return `set ${setting(name, value)} # the median of ${counted(all.length, 'participant')}`;
    }),
    ...(own.length > 0 ? ['', 'experiment fitted_participants:'] : []),
    ...groups(own, ({ participant }) => participant as string).map(
      ([participant, all]) =>
        `  variant ${formatName(participant)}: ${all.map(({ name, estimate }) => setting(name, estimate)).join(', ')}`,
    ),
  ];
  return `${lines.join('\n')}\n`;
}
