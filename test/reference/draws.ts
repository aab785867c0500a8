// The draws that a seed is promised for good, written out a second time: a change to either copy shows as a failure.
import { childrenOf, formatTerm } from './terms.js';

function scramble(word) {
  let x = word >>> 0;
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

function absorb([high, low], [first, second]) {
  const sum = scramble(high ^ first) + low;
  const next = scramble(low ^ second ^ scramble(sum + 0x9e3779b9));
  return [scramble(sum ^ next), next];
}

function wordsOf(part) {
  if (typeof part === 'number') return [[...new Uint32Array(Float64Array.of(part + 0).buffer)]];
  return [[part.length, 1], ...part.split('').map((unit) => [unit.charCodeAt(0), 2])];
}

const share = ([high, low]) => ((high >>> 5) * 2 ** 26 + (low >>> 6)) / 2 ** 53;

/** `site` numbers the draws of a consequent from 0, and is -1 for the delay. `over` holds the values of its foralls. */
export function drawOf({ seed, name, binding, over, time, site }) {
  const byName = [...binding].sort(([a], [b]) => inOrder(a.toLowerCase(), b.toLowerCase()));
  const terms = [...byName.map(([, term]) => term), ...over];
  const parts = [seed, name, ...terms.map((term) => (typeof term === 'number' ? term : formatTerm(term))), time, site];
  const key = parts.flatMap(wordsOf).reduce(absorb, [0x243f6a88, 0x13198a2e]);
  return {
    uniform: () => share(key),
    normal: () => Math.sqrt(-2 * Math.log(1 - share(key))) * Math.cos(2 * Math.PI * share(absorb(key, [0, 3]))),
  };
}

const inOrder = (a, b) => Number(a > b) - Number(a < b);
const everyPart = (node) => [node, ...childrenOf(node).flatMap(everyPart)];
const branchesOf = (part) => [part.parts, part.body, part.then, part.otherwise, part.options?.map(({ body }) => body)];
const literalsOf = (part) => (part.atom ? [part] : branchesOf(part).flat().filter(Boolean).flatMap(literalsOf));

/** A rule's name, or else its atoms; and its place among those that are alike, in the order of their constants. */
export function drawNames({ rules, facts }) {
  const atomText = ({ name, args }) =>
    `${name}(${args.map((arg) => (arg.kind === 'constant' ? formatTerm(arg.value) : '_'))})`;
  const reads = (node) => (node.kind === 'atom' ? [atomText(node.atom)] : childrenOf(node).flatMap(reads));
  const constants = (nodes) =>
    nodes.flatMap(everyPart).flatMap((node) => (node.kind === 'constant' ? [formatTerm(node.value)] : []));
  const described = [...rules, ...facts].map((origin) => {
    const { name, antecedent, consequent, timing = {}, from, to } = origin;
    const writes = literalsOf(consequent).map(({ atom, truth }) => truth + atomText(atom));
    const times = [from, to, timing.e, timing.f, timing.g, timing.h, timing.delay, timing.duration].filter(Boolean);
    return {
      origin,
      shape: name ?? `${antecedent ? reads(antecedent).sort() : ''}>${writes.sort()}`,
      detail: String([...constants(times), ...constants(antecedent ? [antecedent] : []).sort()]),
    };
  });
  const seen = {};
  described.sort((a, b) => inOrder(a.detail, b.detail));
  return new Map(
    described.map(({ origin, shape }) => [origin, `${shape}#${(seen[`:${shape}`] = (seen[`:${shape}`] ?? 0) + 1)}`]),
  );
}

/** A consequent's choices and draws, in the order in which they are numbered. */
export function drawSites(part) {
  const within = (node) => everyPart(node).filter(({ kind }) => kind === 'draw');
  if (part.kind === 'literal') return part.atom.args.flatMap(within);
  if (part.kind === 'all') return part.parts.flatMap(drawSites);
  if (part.kind === 'each') return [...within(part.guard), ...drawSites(part.body)];
  if (part.kind === 'if') {
    const own = within(part.condition);
    if (!part.otherwise) return [...own, ...drawSites(part.then)];
    return [...(own.length > 0 ? [part] : []), ...own, ...drawSites(part.then), ...drawSites(part.otherwise)];
  }
  return [part, ...part.options.flatMap(({ weight, body }) => [...within(weight), ...drawSites(body)])];
}
