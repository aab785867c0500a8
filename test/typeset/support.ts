import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from '../../src/library/load.js';
import { typeset } from '../../src/library/typeset.js';

export const pathOf = (name) => join(import.meta.dirname, name);
const read = (name) => (name.startsWith('std:') ? undefined : readFileSync(pathOf(name), 'utf8'));

export const loadSample = (name) => load({ name, text: read(name) }, { read });

const SIGNS = Object.fromEntries(
  [
    ...'forall∀ exists∃ wedge∧ vee∨ neg¬ Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ leq≤ geq≥ neq≠ in∈ vDash⊨ nvDash⊭ cdot· equiv≡ gammaγ DeltaΔ prime′ twoheadrightarrow↠ ldots… infty∞ times× mid| lvert| rvert| sum∑'.matchAll(
      /([a-z]+)(\S)/gi,
    ),
  ].map(([, name, sign]) => [name, sign]),
);

/** TeX as a reader sees it, without spaces. An index is written `_{…}`, and what is below a sign `_{…}` too. */
export function seen(tex) {
  let text = tex
    .replace(/\\mathrel\{\\relbar\\joinrel(\\twoheadrightarrow)\}/g, '$1')
    .replace(/\\(hspace\*|vspace)\{.*?\}|\\(displaystyle|left|right|quad|par|newline)(?![a-z])|\\[;,]|\\\\\*?|\$/g, '')
    .replace(/\\([a-z]+)/gi, (command, name) => SIGNS[name] ?? command)
    .replace(/\\(?:math(?:rm|it|bf)|text(?:normal|it|bf)?)\{([^{}]*)\}/g, '$1')
    .replace(/\s/g, '')
    .replace(/(?<!\\)'/g, '′');
  // Braces that are no command's argument only group.
  const opened = [];
  text = text.replace(/\\[{}]|[{}]/g, (brace, at) => {
    if (brace.length > 1) return brace;
    if (brace === '}') return opened.pop() ? brace : '';
    const isArgument = /([_^]|\\(frac|sqrt|underset|begin|end))$/.test(text.slice(0, at)) || isSecond(text, at);
    return opened.push(isArgument) && isArgument ? brace : '';
  });
  return text.replace(/\\underset\{([^{}]*)\}\{([^{}]*)\}/g, '$2_{$1}').replaceAll('\\_', '_');
}

function isSecond(text, at) {
  if (text[at - 1] !== '}') return false;
  let start = at - 1;
  for (let open = 0; (open += text[start] === '}' ? 1 : text[start] === '{' ? -1 : 0) > 0;) start--;
  return /\\(frac|underset)$/.test(text.slice(0, start));
}

/** The displayed formulas of a file. */
export function formulasOf(file, options = {}) {
  const tex = typeset(file, { width: 200, ...options });
  return [...tex.matchAll(/^\\hspace\*.*?\\par(?![a-z])/gms)].map(([formula]) => seen(formula));
}

export const squeezed = (text) => text.replace(/\s/g, '');
