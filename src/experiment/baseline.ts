import { fail, type Span } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { equalTerms, formatTerm, type Term } from '../core/term.js';
import type { BaselineChoice } from '../model/experiment.js';
import type { Baseline, Design } from './plan.js';

/**
 * Finds what a choice means in a design. A bare name is a variant, a member of a classic family, or a value that only
 * one factor has. A value that only one variant sets stands for that variant.
 */
export function planBaseline(design: Design, { names, settings, span }: BaselineChoice): Baseline {
  const parts = [
    ...names.map((name) => named(design, name, span)),
    ...Object.entries(settings).map(([name, value]) => valued(design, name, value, span)),
  ];
  if (parts.length === 0) refuse(design, 'The baseline names no condition.', span);
  const keys = parts.map(({ variant, member, settings }) =>
    variant ? 'variant' : member ? 'model' : Object.keys(settings)[0],
  );
  const twice = keys.find((key, i) => keys.indexOf(key) < i);
  if (twice) fail('bad-baseline', `The baseline gives ${twice} twice, and there can be only one.`, { span });
  return parts.reduce((all, part) => ({ ...all, ...part, settings: { ...all.settings, ...part.settings } }));
}

function named(design: Design, name: string, span?: Span): Baseline {
  if (design.variants.some((variant) => variant.name === name)) return { variant: name, settings: {} };
  if (design.family?.some(({ member }) => member === name)) return { member: name, settings: {} };
  const factors = design.factors.filter(({ values }) =>
    values.some((value) => formatTerm(value) === name || value === name),
  );
  if (factors.length !== 1) refuse(design, `The baseline ${name} is no variant of this experiment.`, span, name);
  const value = factors[0].values.find((each) => formatTerm(each) === name || each === name) as Term;
  return { settings: { [factors[0].name]: value } };
}

function valued(design: Design, name: string, value: Term, span?: Span): Baseline {
  const factor = design.factors.find((each) => each.name === name);
  if (factor?.values.some((each) => equalTerms(each, value))) return { settings: { [name]: value } };
  if (factor) {
    const shown = factor.values.slice(0, 12).map((each) => formatTerm(each));
    fail('bad-baseline', `The baseline has ${name} = ${formatTerm(value)}, and no condition does.`, {
      span,
      suggestion: `${name} takes ${shown.join(', ')}${factor.values.length > shown.length ? ' and more' : ''}.`,
    });
  }
  const variants = design.variants.filter(({ settings }) => name in settings && equalTerms(settings[name], value));
  if (variants.length === 1) return { variant: variants[0].name, settings: {} };
  if (name === 'variant' || name === 'model')
    return named(design, typeof value === 'string' ? value : formatTerm(value), span);
  if (design.variants.some(({ settings }) => name in settings))
    refuse(design, `The variants set ${name}, so name the variant that is to be the baseline.`, span);
  const cause =
    name in (design.points[0] ?? {}) ? 'is sampled, so no two conditions differ in it alone' : 'is not varied';
  refuse(design, `${name} ${cause}, and it cannot give the baseline.`, span, name);
}

function refuse({ variants, factors, family }: Design, message: string, span?: Span, name = ''): never {
  const choices = [
    ...variants.map((variant) => variant.name),
    ...factors.map((factor) => `${factor.name}=${formatTerm(factor.values[0])}`),
    ...(family?.[0].member ? [family[0].member] : []),
  ];
  const otherwise =
    choices.length > 0
      ? `It can be ${choices.join(', or ')}, for example.`
      : 'Contrasts need variants, or a parameter that is varied over a list.';
  const known = [...variants, ...factors].map((each) => each.name);
  fail('bad-baseline', message, { span, suggestion: (name && didYouMean(name, known)) || otherwise });
}

/** For a condition, the baseline that has its other factors' values. A baseline is its own. */
export function baselineFinder(design: Design, baseline: Baseline): (condition: number) => number | undefined {
  const { variants, factors, points, family } = design;
  // A cell's number has a digit for each of these, from the lowest. The baseline fixes those that are not -1.
  const digits = [
    { size: points.length || 1, fixed: -1 },
    ...factors.toReversed().map(({ name, values }) => ({
      size: values.length,
      fixed: values.findIndex(
        (each) => Object.hasOwn(baseline.settings, name) && equalTerms(each, baseline.settings[name]),
      ),
    })),
    { size: variants.length || 1, fixed: variants.findIndex(({ name }) => name === baseline.variant) },
  ];
  const baseCell = (cell: number): number => {
    let [found, place] = [0, 1];
    for (const { size, fixed } of digits) {
      found += place * (fixed < 0 ? Math.floor(cell / place) % size : fixed);
      place *= size;
    }
    return found;
  };
  if (!family) return baseCell;
  const conditions = new Map(family.map(({ cell, member }, index) => [`${cell} ${member}`, index]));
  return (index) => conditions.get(`${baseCell(family[index].cell)} ${baseline.member ?? family[index].member}`);
}
