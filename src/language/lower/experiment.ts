import type { Claim, Expectation, Experiment, InputFile, Measure } from '../../model/experiment.js';
import { Table } from '../declare/table.js';
import type { Deferred, ExperimentLine, InputSyntax, SettingSyntax } from '../syntax/declarations.js';
import { present, type Node, type Word } from '../syntax/tree.js';
import { numberOf } from './constant.js';
import { reading, type Namespace } from './context.js';
import { lowerExpression } from './descend.js';
import { lowerFactor, lowerSampleRange, lowerSettings } from './design.js';
import { propertyContext, vocabularyOf, warnOfAmbiguousMeasures } from './property.js';

type Line<Kind> = ExperimentLine & { readonly kind: Kind };

export function lowerExperiments(namespace: Namespace): Experiment[] {
  const table = new Table<Deferred<readonly ExperimentLine[]>, Experiment>(
    'experiment',
    namespace.report,
    (deferred) => {
      const lines = deferred.parse(vocabularyOf(namespace));
      return lines && lowerExperiment(deferred, lines, namespace);
    },
  );
  // The file's own come first.
  for (const deferred of namespace.files.toReversed().flatMap((file) => file.experiments)) table.declare(deferred);
  return table.all();
}

export function lowerExperiment(
  { name, span }: Word,
  lines: readonly ExperimentLine[],
  namespace: Namespace,
): Experiment {
  const { report } = namespace;
  const all = <Kind extends ExperimentLine['kind']>(kind: Kind): Line<Kind>[] =>
    lines.filter((line): line is Line<Kind> => line.kind === kind);
  const single = <Kind extends ExperimentLine['kind']>(kind: Kind): Line<Kind> | undefined => {
    const [first, ...others] = all(kind);
    for (const other of others) report.duplicate(`This experiment's ${kind}`, other.span, first.span);
    return first;
  };
  const [variants, factors, sample] = [all('variant'), all('vary'), single('sample')];
  const [repeat, seed, until] = (['repeat', 'seed', 'until'] as const).map(single);
  const baseline = single('baseline');
  const settings = all('set').flatMap((line) => line.settings);
  const measures = all('measure').flatMap((line) => line.measures);
  const varied = [...factors.map((line) => line.parameter), ...(sample?.ranges ?? [])];
  report.repeats('variant', variants);
  report.repeats('measure', measures);
  report.repeats('variation of', varied);
  for (const variant of variants) report.mention?.('variant', variant, 'declares');
  for (const word of baseline?.names ?? []) report.mention?.('variant', word);
  const variantNames = variants.map((variant) => variant.name);
  return {
    name,
    span,
    settings: lowerSettings(settings, namespace),
    inputs: all('input').flatMap((line) => line.inputs.map(inputOf)),
    variants: variants.map((line) => ({
      name: line.name,
      span: line.span,
      settings: lowerSettings(line.settings, namespace),
      inputs: line.inputs.map(inputOf),
    })),
    factors: present(factors.map((line) => report.attempt(() => lowerFactor(line, namespace), line.span))),
    sample: sample && {
      count: wholeNumber(sample.count, 1, namespace) ?? 1,
      ranges: present(sample.ranges.map((range) => lowerSampleRange(range, namespace))),
    },
    repeat: repeat && wholeNumber(repeat.value, 1, namespace),
    seed: seed && wholeNumber(seed.value, 0, namespace),
    until: until && numberOf(until.value, namespace),
    measures: present(measures.map((measure) => lowerMeasure(measure, namespace))),
    checks: all('check').flatMap((line) => line.properties.map((word) => propertyName(word, namespace))),
    expectations: all('expect').flatMap((line) => lowerExpectations(line, variantNames, namespace)),
    claims: all('claim').map((line) => lowerClaim(line, namespace)),
    baseline: baseline && {
      names: baseline.names.map((word) => word.name),
      settings: lowerSettings(baseline.settings, namespace),
      span: baseline.span,
    },
  };
}

function inputOf({ name, flags, span }: InputSyntax): InputFile {
  return { path: name, ...(flags && { flags }), from: span.source, span };
}

export function wholeNumber(node: Node, least: number, namespace: Namespace): number | undefined {
  const value = numberOf(node, namespace);
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return value;
  namespace.report.error('bad-design', `This must be a whole number from ${least} up, but it is ${value}.`, node.span);
  return undefined;
}

function lowerMeasure({ name, span, value }: SettingSyntax, namespace: Namespace): Measure | undefined {
  namespace.report.mention?.('measure', { name, span }, 'declares');
  warnOfAmbiguousMeasures(value, namespace);
  return reading(propertyContext(namespace), (context) => ({
    name,
    span,
    value: lowerExpression(value, context).expr,
  }));
}

export function propertyName({ name, span }: Word, { properties, report }: Namespace): string {
  report.mention?.('property', { name, span });
  if (!properties.declared.has(name)) report.unknown('property', name, span, properties.names());
  else if (properties.get(name)?.property.parameters.length) {
    const suggestion = `Wrap it in a property without any: forall A: ${name}(A)`;
    report.error('bad-design', `The property ${name} has parameters, so it has no verdict.`, span, suggestion);
  }
  return name;
}

function lowerExpectations(line: Line<'expect'>, variantNames: readonly string[], namespace: Namespace): Expectation[] {
  for (const { name, span } of line.variants ?? []) {
    namespace.report.mention?.('variant', { name, span });
    if (!variantNames.includes(name)) namespace.report.unknown('variant', name, span, variantNames);
  }
  const variants = line.variants?.map(({ name }) => name);
  const where = line.where && lowerSettings(line.where, namespace);
  const { verdict, span } = line;
  return line.properties.map((word) => ({ property: propertyName(word, namespace), verdict, variants, where, span }));
}

function lowerClaim({ property, bound, share, confidence, span }: Line<'claim'>, namespace: Namespace): Claim {
  const fraction = (node: Node): number => {
    const percent = numberOf(node, namespace) ?? 50;
    if (percent <= 0 || percent >= 100) {
      const suggestion = 'No number of runs can prove "always" or "never". To require it of each run, use expect.';
      namespace.report.error('bad-design', 'A percentage here is above 0 and below 100.', node.span, suggestion);
    }
    return Number((percent / 100).toPrecision(15));
  };
  return {
    property: propertyName(property, namespace),
    bound,
    share: fraction(share),
    confidence: confidence ? fraction(confidence) : 0.95,
    span,
  };
}
