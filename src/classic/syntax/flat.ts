import { leaf, type Node } from './node.js';

const NUMBER = String.raw`-?\d{1,15}(?:\.\d{1,30})?`;
const NAME = String.raw`[a-z]\w*`;
const SIMPLE = `(?:${NUMBER}|${NAME})`;
const SPAN = String.raw`range\((${NUMBER}), ?(${NUMBER})\)`;
const ATOM = String.raw`(${NAME})\((${SIMPLE}(?:, ?${SIMPLE}){0,50})\)`;

/**
 * `interval([], range(0, 10), meets(3, ann)).` Generated models hold tens of thousands of these, and building a tree
 * for each would take most of the time that it takes to load them.
 */
const FLAT_FACT = new RegExp(String.raw`interval\(\[\], ?${SPAN}, ?${ATOM}\)\.(?=\s|$)`, 'y');

export function skimFlatFact(text: string, from: number): Node | undefined {
  FLAT_FACT.lastIndex = from;
  return FLAT_FACT.test(text) ? leaf('flat', 'interval', undefined, from, FLAT_FACT.lastIndex - 1) : undefined;
}

/** The whole statement, then the texts of its start, its end, its atom's name and its atom's arguments. */
export function textsOfFlatFact(text: string, { from }: Node): readonly string[] {
  FLAT_FACT.lastIndex = from;
  return FLAT_FACT.exec(text) as RegExpExecArray;
}
