import type { Claim, Expectation, Experiment, InputFile, Measure } from '../../model/experiment.js';
import type { Program } from '../declare/program.js';
import { Table } from '../declare/table.js';
import type { Deferred, ExperimentLine, SettingSyntax } from '../syntax/declarations.js';
import { present, type Node, type Word } from '../syntax/tree.js';
import { numberOf } from './constant.js';
import { reading } from './context.js';
import { lowerFactor, lowerSampleRange, lowerSettings } from './design.js';
import { lowerExpression } from './expression.js';
import { propertyContext, vocabularyOf, warnOfAmbiguousMeasures } from './property.js';

type Line<Kind> = ExperimentLine & { readonly kind: Kind };

export function lowerExperiments(program: Program): Experiment[] {
  const table = new Table<Deferred<readonly ExperimentLine[]>, Experiment>('experiment', program.report, (deferred) => {
    const lines = deferred.parse(vocabularyOf(program));
    return lines && lowerExperiment(deferred, lines, program);
  });
  // The file's own come first.
  for (const deferred of program.files.toReversed().flatMap((file) => file.experiments)) table.declare(deferred);
  return table.all();
}

export function lowerExperiment({ name, span }: Word, lines: readonly ExperimentLine[], program: Program): Experiment {
  const { report } = program;
  const all = <Kind extends ExperimentLine['kind']>(kind: Kind): Line<Kind>[] =>
    lines.filter((line): line is Line<Kind> => line.kind === kind);
  const single = <Kind extends ExperimentLine['kind']>(kind: Kind): Line<Kind> | undefined => {
    const [first, ...others] = all(kind);
    for (const other of others) report.duplicate(`This experiment's ${kind}`, other.span, first.span);
    return first;
  };
  const [variants, factors, sample] = [all('variant'), all('vary'), single('sample')];
  const [repeat, seed, until] = (['repeat', 'seed', 'until'] as const).map(single);
  const settings = all('set').flatMap((line) => line.settings);
  const measures = all('measure').flatMap((line) => line.measures);
  const varied = [...factors.map((line) => line.parameter), ...(sample?.ranges ?? [])];
  report.repeats('variant', variants);
  report.repeats('measure', measures);
  report.repeats('variation of', varied);
  const variantNames = variants.map((variant) => variant.name);
  return {
    name,
    span,
    settings: lowerSettings(settings, program),
    inputs: all('input').flatMap((line) => line.inputs.map(inputOf)),
    variants: variants.map((line) => ({
      name: line.name,
      span: line.span,
      settings: lowerSettings(line.settings, program),
      inputs: line.inputs.map(inputOf),
    })),
    factors: present(factors.map((line) => report.attempt(() => lowerFactor(line, program), line.span))),
    sample: sample && {
      count: wholeNumber(sample.count, 1, program) ?? 1,
      ranges: present(sample.ranges.map((range) => lowerSampleRange(range, program))),
    },
    repeat: repeat && wholeNumber(repeat.value, 1, program),
    seed: seed && wholeNumber(seed.value, 0, program),
    until: until && numberOf(until.value, program),
    measures: present(measures.map((measure) => lowerMeasure(measure, program))),
    checks: all('check').flatMap((line) => line.properties.map((word) => propertyName(word, program))),
    expectations: all('expect').flatMap((line) => lowerExpectations(line, variantNames, program)),
    claims: all('claim').map((line) => lowerClaim(line, program)),
  };
}

function inputOf({ name, span }: Word): InputFile {
  return { path: name, from: span.source, span };
}

export function wholeNumber(node: Node, least: number, program: Program): number | undefined {
  const value = numberOf(node, program);
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return value;
  program.report.error('bad-design', `This must be a whole number from ${least} up, but it is ${value}.`, node.span);
  return undefined;
}

function lowerMeasure({ name, span, value }: SettingSyntax, program: Program): Measure | undefined {
  warnOfAmbiguousMeasures(value, program);
  return reading(propertyContext(program), (context) => ({ name, span, value: lowerExpression(value, context).expr }));
}

export function propertyName({ name, span }: Word, { properties, report }: Program): string {
  if (!properties.declared.has(name)) report.unknown('property', name, span, properties.names());
  else if (properties.get(name)?.property.parameters.length) {
    const suggestion = `Wrap it in a property without any: forall A: ${name}(A)`;
    report.error('bad-design', `The property ${name} has parameters, so it has no verdict.`, span, suggestion);
  }
  return name;
}

function lowerExpectations(line: Line<'expect'>, variantNames: readonly string[], program: Program): Expectation[] {
  for (const { name, span } of line.variants ?? []) {
    if (!variantNames.includes(name)) program.report.unknown('variant', name, span, variantNames);
  }
  const variants = line.variants?.map(({ name }) => name);
  const where = line.where && lowerSettings(line.where, program);
  const { verdict, span } = line;
  return line.properties.map((word) => ({ property: propertyName(word, program), verdict, variants, where, span }));
}

function lowerClaim({ property, bound, share, confidence, span }: Line<'claim'>, program: Program): Claim {
  const fraction = (node: Node): number => {
    const percent = numberOf(node, program) ?? 50;
    if (percent <= 0 || percent >= 100) {
      const suggestion = 'No number of runs can prove "always" or "never". To require it of each run, use expect.';
      program.report.error('bad-design', 'A percentage here is above 0 and below 100.', node.span, suggestion);
    }
    return Number((percent / 100).toPrecision(15));
  };
  return {
    property: propertyName(property, program),
    bound,
    share: fraction(share),
    confidence: confidence ? fraction(confidence) : 0.95,
    span,
  };
}
