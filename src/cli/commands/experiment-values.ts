import { InvalidArgumentError } from 'commander';
import { warning } from '../../core/diagnostic.js';
import type { Term } from '../../core/term.js';
import type { Shard } from '../../experiment/schedule.js';
import { decimalRange, USUAL_CONFIDENCE } from '../../library/study.js';
import type { Claim, SampleRange, Settings } from '../../model/experiment.js';
import { parseNumber } from '../flags.js';
import { report } from '../output.js';
import { asArgument, parseValue } from '../term-flags.js';

export type Varied = Readonly<Record<string, readonly Term[]>>;

/** `rate=0.1,0.5` or `rate=0:1:0.1`. A list may hold ranges. */
export function addVaried(text: string, earlier: Varied = {}): Varied {
  const [name, list] = splitName(text, 'NAME=A,B,C or NAME=FROM:TO:STEP');
  if (Object.hasOwn(earlier, name))
    throw new InvalidArgumentError(`${name} is varied twice. List its values in one flag.`);
  if (list === '') throw new InvalidArgumentError(`The list of values is empty. Write it as ${name}=A,B,C.`);
  checkCommas(name, list);
  return { ...earlier, [name]: splitList(list).flatMap(valuesOf) };
}

/** Outside quotes PowerShell takes `a,b` for a list, and hands it to npm's launcher as `a b`. */
function checkCommas(name: string, list: string): void {
  const words = list.replace(/\s*:\s*/g, ':').split(/\s+/);
  if (words.length === 1 || /[,'([]/.test(list)) return;
  const suggestion = `PowerShell turns commas into spaces unless they are in quotes: --vary "${name}=${words.join(',')}"`;
  if (!/^\p{L}/u.test(list) || /[.:]/.test(list))
    throw new InvalidArgumentError(`Values have commas between them. ${suggestion}`);
  const message = `--vary gives ${name} the one value '${list}', so it makes one condition and not ${words.length}.`;
  report([warning('one-value', message, { suggestion })]);
}

/** `calm`, `rate=0.1` or `calm,rate=0.1` */
export function parseBaseline(text: string): (string | Settings)[] {
  return splitList(text).map((item) => {
    if (item === '') throw new InvalidArgumentError('Write it as the name of a variant, or as NAME=VALUE.');
    if (!/^[^'(]*=/.test(item)) return item;
    const [name, value] = splitName(item, 'NAME=VALUE');
    return { [name]: parseValue(value) };
  });
}

export function splitName(text: string, form: string): [string, string] {
  const [, name, rest] = /^\s*([^=\s][^=]*?)\s*=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError(`Write it as ${form}.`);
  return [name, rest.trim()];
}

/** A comma inside brackets or quotes belongs to its value. */
export function splitList(list: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [piece] of list.matchAll(/'(?:\\.|[^'\\])*'|./gs)) {
    if (piece === '(' || piece === '[') depth++;
    if (piece === ')' || piece === ']') depth--;
    if (piece === ',' && depth === 0) items.push('');
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim());
}

export function valuesOf(item: string): Term[] {
  if (item === '') throw new InvalidArgumentError('A value is missing from the list.');
  if (!/^[\d.eE+\s-]*(:|\.\.)/.test(item) || !/\d/.test(item)) return [parseValue(item)];
  const bounds = item.split(':');
  if (bounds.length !== 3) throw new InvalidArgumentError('Write a range as FROM:TO:STEP, such as 0:1:0.1.');
  const [from, to, step] = bounds.map(parseNumber);
  return asArgument(() => decimalRange(from, to, step))(item);
}

/** `rate=0:1` */
export function parseRange(text: string): SampleRange {
  const form = 'NAME=LOW:HIGH';
  const [name, range] = splitName(text, form);
  const bounds = range.split(':');
  if (bounds.length !== 2) throw new InvalidArgumentError(`Write it as ${form}.`);
  const [low, high] = bounds.map(parseNumber);
  return { name, low, high };
}

/** `top = peak of mood(bo)`. The notation's own parser reads it later. */
export function parseMeasure(text: string): string {
  splitName(text, '"NAME = EXPRESSION", such as "top = peak of mood(bo)"');
  return text;
}

/** `2/8` */
export function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && Number.isSafeInteger(count)) return { index, count };
  throw new InvalidArgumentError('Write it as K/N, with K from 1 to N, such as 2/8.');
}

/** `95%` or `0.95` */
export function parseConfidence(text: string): number {
  const level = text.trim().endsWith('%') ? fromPercent(text.trim().slice(0, -1)) : parseNumber(text);
  if (level > 0 && level < 1) return level;
  throw new InvalidArgumentError('It must lie between 0 and 1, such as 0.95 or 95%.');
}

const CLAIM = /^(.+?)(?: holds)? in (at least|at most) ([\d.]+) ?%(?: of runs)?(?:,? with ([\d.]+) ?% confidence)?$/;

export function parseClaim(text: string): Claim {
  const [, property, bound, share, confidence] = CLAIM.exec(text.trim().replace(/\s+/g, ' ')) ?? [];
  if (property === undefined)
    throw new InvalidArgumentError('Write it as "PROPERTY in at least 90% of runs with 95% confidence".');
  return {
    property,
    bound: bound as Claim['bound'],
    share: fromPercent(share),
    confidence: confidence ? fromPercent(confidence) : USUAL_CONFIDENCE,
  };
}

/** A division would make 99.9% a hair more than 0.999. */
function fromPercent(text: string): number {
  return Number(`${parseNumber(text)}e-2`);
}
