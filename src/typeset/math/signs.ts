import { row, scripted, sign, type Box } from './box.js';

// Only a sign that stands between two operands starts with a space.
const relation = (tex: string, width = 0.78): Box => sign(` ${tex} `, width + 0.56);
const operator = (tex: string, width = 0.78): Box => sign(` ${tex} `, width + 0.45);

export const SIGNS = {
  '=': relation('='),
  '!=': relation('\\neq'),
  '<': relation('<'),
  '<=': relation('\\leq'),
  '>': relation('>'),
  '>=': relation('\\geq'),
  '+': operator('+'),
  '-': operator('-'),
  '*': operator('\\cdot', 0.28),
  '/': sign('/', 0.5),
  mod: sign('\\;\\mathrm{mod}\\;', 2.5),
  times: operator('\\times'),
  minus: sign('{-}', 0.78),
  power: operator('\\uparrow', 0.6),
  and: operator('\\wedge', 0.67),
  or: operator('\\vee', 0.67),
  not: sign('\\neg ', 0.67),
  implies: relation('\\Rightarrow', 1),
  follows: relation('\\Leftarrow', 1),
  iff: relation('\\Leftrightarrow', 1),
  means: relation('\\equiv'),
  member: relation('\\in', 0.67),
  satisfies: relation('\\vDash'),
  satisfiesNot: relation('\\nvDash'),
  bar: relation('\\mid', 0.28),
  forall: sign('\\forall ', 0.56),
  exists: sign('\\exists ', 0.56),
  leadsTo: sign('\\twoheadrightarrow ', 1.7),
  sum: sign('\\sum ', 1.45),
  product: sign('\\prod ', 1.3),
  count: sign('\\#', 0.84),
  dot: sign('.', 0.28),
  step: sign('\\Delta t', 1.2),
  pi: sign('\\pi ', 0.6),
  infinity: sign('\\infty ', 1),
  prime: sign("'", 0.3),
} as const;

/** A number as JavaScript writes it, such as `-0.50` or `1e-9`. */
export function numeral(text: string): Box {
  if (text.startsWith('-')) return row(SIGNS.minus, numeral(text.slice(1)));
  if (text === 'Infinity') return SIGNS.infinity;
  const [digits, exponent] = text.split(/e\+?/);
  const plain = sign(digits, digits.length * 0.5 - (digits.includes('.') ? 0.22 : 0));
  if (exponent === undefined) return plain;
  const power = scripted(numeral('10'), '^', numeral(exponent));
  return digits === '1' ? power : row(plain, SIGNS.times, power);
}
