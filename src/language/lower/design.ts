import { fail } from '../../core/diagnostic.js';
import type { Term } from '../../core/term.js';
import { decimalRange } from '../../model/decimal-range.js';
import type { Factor, SampleRange, Settings } from '../../model/experiment.js';
import type { DeclaredParameter } from '../declare/declared.js';
import { admits } from '../declare/parameters.js';
import { REAL } from '../declare/sort-algebra.js';
import type { ExperimentLine, SettingSyntax } from '../syntax/declarations.js';
import { present, type Node, type Word } from '../syntax/tree.js';
import { constantOf, numberOf } from './constant.js';
import type { Namespace } from './context.js';

export function parameterOf({ name, span }: Word, { parameters, report }: Namespace): DeclaredParameter | undefined {
  report.mention?.('parameter', { name, span });
  if (parameters.declared.has(name)) return parameters.get(name);
  report.unknown('parameter', name, span, parameters.names());
  return undefined;
}

function valueFor(parameter: DeclaredParameter, node: Node, namespace: Namespace): Term | undefined {
  const value = constantOf(node, namespace, parameter.sort);
  return value !== undefined && admits(parameter, value, node.span, namespace) ? value : undefined;
}

export function lowerSettings(settings: readonly SettingSyntax[], namespace: Namespace): Settings {
  namespace.report.repeats('value of', settings);
  return Object.fromEntries(
    settings.flatMap((setting) => {
      const parameter = parameterOf(setting, namespace);
      const value = parameter && valueFor(parameter, setting.value, namespace);
      return value === undefined ? [] : [[setting.name, value]];
    }),
  );
}

export function lowerFactor(line: ExperimentLine & { kind: 'vary' }, namespace: Namespace): Factor | undefined {
  const parameter = parameterOf(line.parameter, namespace);
  if (!parameter) return undefined;
  const values = line.values.flatMap(({ value, step }): Term[] => {
    const { span } = value;
    if (value.kind !== 'range') {
      if (step) fail('bad-range', 'Only a range has a step.', { span, suggestion: 'As in: 0.1 to 0.5 by 0.1' });
      return present([valueFor(parameter, value, namespace)]);
    }
    const [from, to, by] = [...value.operands, step].map((node) => (node ? numberOf(node, namespace) : 1));
    if (from === undefined || to === undefined || by === undefined) return [];
    if (!step && !(Number.isInteger(from) && Number.isInteger(to))) {
      fail('bad-range', 'This range needs a step.', { span, suggestion: `As in: ${from} to ${to} by 0.1` });
    }
    const range = decimalRange(from, to, by, { span: step?.span ?? span, limit: namespace.limits.expansion });
    return range.every((each) => admits(parameter, each, span, namespace)) ? range : [];
  });
  return { name: parameter.name, values, span: line.span };
}

export function lowerSampleRange(range: SettingSyntax, namespace: Namespace): SampleRange | undefined {
  const { name, span, value } = range;
  const refuse = (message: string, suggestion?: string): undefined =>
    void namespace.report.error('bad-design', message, value.span, suggestion);
  const parameter = parameterOf(range, namespace);
  if (value.kind !== 'range') return refuse('A sample is taken from a range.', `As in: ${name} in 0 to 1`);
  if (parameter && parameter.sort !== REAL) {
    return refuse(`${name} does not take every number in a range.`, `List its values with: vary ${name} = ...`);
  }
  const [low, high] = value.operands.map((bound) => parameter && (valueFor(parameter, bound, namespace) as number));
  if (low === undefined || high === undefined) return undefined;
  return low < high ? { name, low, high, span } : refuse(`The range from ${low} to ${high} has nothing to sample.`);
}
