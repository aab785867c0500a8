import { table, titled, type Block, type Text } from '../document.js';
import { variableBox } from '../formula/names.js';
import type { Convention } from '../formula/scope.js';
import { applied, commas, keyword, phrase, row, scripted, SPACE, withBelow, word, type Box } from '../math/box.js';
import { SIGNS } from '../math/signs.js';

const [a, c, d, e, f, g, h, p, t, v, x, y, trace] = [...'ACdefghptvxyγ'].map(variableBox);

/** Words with formulas among them. */
function text(words: TemplateStringsArray, ...formulas: Box[]): Text {
  return words.flatMap((piece, i) => [piece.replace(/\s+/g, ' '), formulas[i]]).filter(Boolean);
}

const MEANINGS: Readonly<Record<Convention, readonly [form: Box, meaning: Text]>> = {
  arrow: [
    row(a, SPACE, withBelow(SIGNS.leadsTo, [commas([e, f, g, h])]), SPACE, c),
    text`If ${a} holds for a time ${g}, then after a delay between ${e} and ${f}, ${c} holds for a time ${h}.`,
  ],
  sampled: [
    commas([phrase('every', d), phrase('when', p)], { gap: SPACE }),
    text`The rule reads the state on a clock of period ${d}, or each time that ${p} becomes true. Unless it says
      otherwise, its effect starts one period or step later, and lasts as long.`,
  ],
  equation: [
    applied(word('x'), [a, t]),
    text`The state ${applied(word('x'), [a])} at time ${t}, in a difference equation. Functions read states at ${t}.`,
  ],
  definition: [
    commas([row(p, SIGNS.follows, a), row(x, SIGNS['='], v, SPACE, phrase('if', a))], { gap: SPACE }),
    text`At every instant at which ${a} holds, ${p} is true, or ${x} has the value ${v}, for all values of the variables.`,
  ],
  wildcard: [word('_'), text`Some value, in a condition. Each value, in an effect.`],
  otherwise: [row(x, SPACE, phrase('otherwise', y)), text`${x} if that has a value, and else ${y}.`],
  choice: [keyword('choose'), text`One of the options, with a chance in proportion to the weight before it.`],
  state: [
    row(applied(word('state'), [trace, t]), SIGNS.satisfies, p),
    text`${p} is true at time ${t} in the trace ${trace}.`,
  ],
  value: [scripted(x, '_', commas([trace, t])), text`The value of ${x} at time ${t} in the trace ${trace}.`],
  pattern: [
    commas([keyword('always'), keyword('eventually')], { gap: SPACE }),
    text`These words and their like are about the times of one trace.`,
  ],
};

/** Explains the conventions that a document uses, and no others. */
export function legendOf(used: ReadonlySet<Convention>): Block[] {
  const shown = Object.entries(MEANINGS).filter(([name]) => used.has(name as Convention));
  return table({
    columns: titled('Form', 'Meaning'),
    rows: shown.map(([, [form, meaning]]) => ({ cells: [[form], meaning] })),
  });
}
