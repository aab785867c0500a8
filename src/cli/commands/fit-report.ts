import type { ComparedVariant, FitError, FittedParameter } from '../../analysis/fit/result.js';
import { counted, printable } from '../../core/text.js';
import type { FitResult } from '../../library/fit.js';
import { brief, digitsBetween } from '../../trace/text-digits.js';
import { printTable } from '../analysis.js';
import { paint, print } from '../output.js';

const shown = (value: number | null | undefined, digits?: number): string =>
  typeof value === 'number' ? brief(value, digits) : '-';
const fixed = (value: number | null | undefined, decimals: number): string => value?.toFixed(decimals) ?? '-';

/** The correlations of more parameters than this are left to the JSON and the table. */
const MOST_CORRELATIONS = 10;

function parameterRow(
  { name, participant, estimate, se, low, high, reason }: FittedParameter,
  hasParticipants: boolean,
): string[] {
  const digits = Math.min(9, digitsBetween(low ?? estimate, high ?? estimate, 5));
  // Zeros at the end stay, so that the three numbers can be compared digit by digit.
  const full = (value: number | null, count: number = digits): string =>
    value === null
      ? 'any'
      : Math.abs(value) >= 1e-4 && Math.abs(value) < 10 ** (count - 1)
        ? value.toPrecision(count)
        : brief(value, count);
  const interval = low === null && high === null ? '-' : `${full(low)} to ${full(high)}`;
  return [
    name,
    ...(hasParticipants ? [participant ?? '(all)'] : []),
    full(estimate),
    se === null ? '-' : full(se, 3),
    interval,
    reason?.replace(/:.*/, '') ?? '',
  ];
}

function errorWords({ n, rmse, r2 }: FitError): string {
  return `RMSE ${brief(rmse)}, R² ${fixed(r2, 4)}, on ${counted(n, 'observation')}`;
}

function printVariants(variants: readonly ComparedVariant[]): void {
  const [{ heldOut, crossValidation }] = variants;
  printTable([
    [
      'variant',
      'parameters',
      'SSE',
      'RMSE',
      'R²',
      'AIC',
      'ΔAIC',
      'weight',
      'BIC',
      ...(heldOut ? ['held-out RMSE'] : []),
      ...(crossValidation ? ['cross-validated RMSE'] : []),
    ],
    ...variants.map((each) => [
      ...[each.variant, String(each.parameters.length), brief(each.sse, 6), brief(each.rmse), fixed(each.r2, 4)],
      ...[fixed(each.aic, 1), fixed(each.deltaAic, 1), fixed(each.weight, 3), fixed(each.bic, 1)],
      ...(heldOut ? [shown(each.heldOut?.rmse)] : []),
      ...(crossValidation ? [shown(each.crossValidation?.rmse)] : []),
    ]),
  ]);
  print();
}

function printEstimates(result: FitResult): void {
  const { variant, parameters, n, runs, participants, correlations, heldOut, crossValidation } = result;
  const who = participants.length > 1 ? ` of ${counted(participants.length, 'participant')}` : '';
  const targets = result.observations.filter(({ time }) => time === undefined);
  const fittedTo = [
    ...(n > targets.length ? [counted(n - targets.length, 'observation') + who] : []),
    ...(targets.length > 0 ? [counted(targets.length, 'target')] : []),
  ];
  const what = `${counted(parameters.length, 'parameter')} to ${fittedTo.join(' and ')}, in ${counted(runs, 'run')}.`;
  print(variant ? `The best is ${paint('bold', printable(variant))}, which fits ${what}` : `Fitted ${what}`);
  const hasParticipants = parameters.some(({ participant }) => participant !== undefined);
  const order = [...new Set(parameters.map(({ name }) => name))];
  const rows = parameters
    .toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
    .map((each) => parameterRow(each, hasParticipants));
  print();
  if (rows.length > 0)
    printTable(
      [['parameter', ...(hasParticipants ? ['participant'] : []), 'estimate', 'SE', '95% interval', ''], ...rows],
      hasParticipants ? 2 : 1,
    );
  print(
    `\nSSE ${brief(result.sse, 6)}, RMSE ${brief(result.rmse)}, R² ${fixed(result.r2, 4)}, AIC ${fixed(result.aic, 1)}, BIC ${fixed(result.bic, 1)}`,
  );
  const common = correlations
    .filter(({ participant }) => participant === undefined)
    .sort((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation));
  for (const { first, second, correlation } of common.slice(0, MOST_CORRELATIONS))
    print(`Correlation of ${first} and ${second}: ${correlation.toFixed(3)}`);
  if (heldOut) print(`Held out: ${errorWords(heldOut)}`);
  if (crossValidation)
    print(`Cross-validated in ${crossValidation.folds} folds by ${crossValidation.by}: ${errorWords(crossValidation)}`);
  printStates(result, targets);
}

function printStates({ states }: FitResult, targets: FitResult['observations']): void {
  const observed = states.filter(({ state }) => !targets.some((target) => target.state === state));
  if (states.some(({ scale }) => scale !== null && scale !== 1))
    print('In SSE and RMSE above, each residual is divided by its scale.');
  if (observed.length > 1 || observed.some(({ scale }) => scale !== null && scale !== 1)) {
    print();
    printTable([
      ['state', 'n', 'scale', 'RMSE', 'R²'],
      ...observed.map((each) => [each.state, String(each.n), shown(each.scale), brief(each.rmse), fixed(each.r2, 4)]),
    ]);
  }
  if (targets.length === 0) return;
  print();
  printTable([
    ['target', 'wanted', 'fitted'],
    ...targets.map(({ state, observed, fitted }) => [state, brief(observed, 6), shown(fitted, 6)]),
  ]);
}

export function printFit(result: FitResult): void {
  const { variants, recovery, n } = result;
  if (variants) printVariants(variants);
  if (n > 0) printEstimates(result);
  if (!recovery) return;
  const noise = Object.entries(recovery.noise).flatMap(([state, sd]) => (sd > 0 ? [`${brief(sd)} on ${state}`] : []));
  print(
    `${n > 0 ? '\n' : ''}Recovery from ${counted(recovery.dataSets, 'simulated data set')}${noise.length > 0 ? `, with a noise of ${noise.join(', ')}` : ''}:`,
  );
  const hasCorrelations = recovery.parameters.some(({ correlation }) => correlation !== undefined);
  printTable([
    ['parameter', 'truth', 'bias', 'RMSE', 'coverage', ...(hasCorrelations ? ['correlation with the truth'] : [])],
    ...recovery.parameters.map(({ name, truth, bias, rmse, coverage, intervals, correlation }) => [
      ...[name, brief(truth), brief(bias, 2), brief(rmse, 3)],
      coverage === null ? '-' : `${Math.round(100 * coverage)}% of ${counted(intervals, 'interval')}`,
      ...(hasCorrelations ? [fixed(correlation, 2)] : []),
    ]),
  ]);
}
