import { fail } from '../../core/diagnostic.js';
import type { Term } from '../../core/term.js';
import { decimalRange } from '../../model/decimal-range.js';
import type { Factor, SampleRange, Settings } from '../../model/experiment.js';
import { admits, type DeclaredParameter } from '../declare/parameters.js';
import type { Program } from '../declare/program.js';
import { REAL } from '../declare/sort-algebra.js';
import type { ExperimentLine, SettingSyntax } from '../syntax/declarations.js';
import { present, type Node, type Word } from '../syntax/tree.js';
import { constantOf, numberOf } from './constant.js';

export function parameterOf({ name, span }: Word, { parameters, report }: Program): DeclaredParameter | undefined {
  if (parameters.declared.has(name)) return parameters.get(name);
  report.unknown('parameter', name, span, parameters.names());
  return undefined;
}

function valueFor(parameter: DeclaredParameter, node: Node, program: Program): Term | undefined {
  const value = constantOf(node, program, parameter.sort);
  return value !== undefined && admits(parameter, value, node.span, program) ? value : undefined;
}

export function lowerSettings(settings: readonly SettingSyntax[], program: Program): Settings {
  program.report.repeats('value of', settings);
  return Object.fromEntries(
    settings.flatMap((setting) => {
      const parameter = parameterOf(setting, program);
      const value = parameter && valueFor(parameter, setting.value, program);
      return value === undefined ? [] : [[setting.name, value]];
    }),
  );
}

export function lowerFactor(line: ExperimentLine & { kind: 'vary' }, program: Program): Factor | undefined {
  const parameter = parameterOf(line.parameter, program);
  if (!parameter) return undefined;
  const values = line.values.flatMap(({ value, step }): Term[] => {
    const { span } = value;
    if (value.kind !== 'range') {
      if (step) fail('bad-range', 'Only a range has a step.', { span, suggestion: 'As in: 0.1 to 0.5 by 0.1' });
      return present([valueFor(parameter, value, program)]);
    }
    const [from, to, by] = [...value.operands, step].map((node) => (node ? numberOf(node, program) : 1));
    if (from === undefined || to === undefined || by === undefined) return [];
    if (!step && !(Number.isInteger(from) && Number.isInteger(to))) {
      fail('bad-range', 'This range needs a step.', { span, suggestion: `As in: ${from} to ${to} by 0.1` });
    }
    const range = decimalRange(from, to, by, { span: step?.span ?? span, limit: program.limits.expansion });
    return range.every((each) => admits(parameter, each, span, program)) ? range : [];
  });
  return { name: parameter.name, values, span: line.span };
}

export function lowerSampleRange(range: SettingSyntax, program: Program): SampleRange | undefined {
  const { name, span, value } = range;
  const refuse = (message: string, suggestion?: string): undefined =>
    void program.report.error('bad-design', message, value.span, suggestion);
  const parameter = parameterOf(range, program);
  if (value.kind !== 'range') return refuse('A sample is taken from a range.', `As in: ${name} in 0 to 1`);
  if (parameter && parameter.sort !== REAL) {
    return refuse(`${name} does not take every number in a range.`, `List its values with: vary ${name} = ...`);
  }
  const [low, high] = value.operands.map((bound) => parameter && (valueFor(parameter, bound, program) as number));
  if (low === undefined || high === undefined) return undefined;
  return low < high ? { name, low, high, span } : refuse(`The range from ${low} to ${high} has nothing to sample.`);
}
