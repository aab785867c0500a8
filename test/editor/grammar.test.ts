import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { expect, test } from 'vitest';
import { DECLARATION_OPENERS, linesOf } from '../../src/editor/words.js';
import { JOINING_WORDS, PATTERN_WORDS, RESERVED_WORDS } from '../../src/language/syntax/keywords.js';
import { KEYWORDS } from '../../src/scream/parse.js';
import { ROOT } from '../support/cli.js';

const read = (path) => readFileSync(join(ROOT, 'editors/vscode', path), 'utf8');
const { grammars } = JSON.parse(read('package.json')).contributes;
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => JSON.parse(read(grammars.find(({ scopeName }) => scopeName === scope).path)),
});

/** `text:class` for each piece that has a colour. */
async function colours(line: string, language = 'leadsto') {
  const { tokens } = (await registry.loadGrammar(`source.${language}`)).tokenizeLine(line, textmate.INITIAL);
  return tokens
    .filter(({ scopes }) => scopes.length > 1 && !/^(meta|keyword.operator)/.test(scopes.at(-1)))
    .map(({ startIndex, endIndex, scopes }) => `${line.slice(startIndex, endIndex)}:${scopes.at(-1).split('.')[0]}`)
    .join(' ');
}

test.each([
  [
    'rule r: p(A) ->> q2 = 1.5e3 # why',
    'rule:keyword r:entity p:entity A:variable ->>:keyword 1.5e3:constant # why:comment',
  ],
  ["given 'a # b', open(door)", "given:keyword 'a # b':string open:entity"],
  ['  open(door) and state_of', 'open:entity and:keyword'],
  ["∃t': t' ≥ t & Émile", '∃:keyword Émile:variable'],
  ['open persistent state x: real', 'open persistent state:keyword real:support'],
  ['use "a\\b.leadsto"', 'use:keyword "a\\b.leadsto":string'],
])('the grammar colours %j', async (line, expected) => expect(await colours(line)).toBe(expected));

test('the grammars know every keyword', async () => {
  const lines = DECLARATION_OPENERS.flatMap((word) => [word, ...(linesOf(word)?.keys() ?? [])]);
  for (const word of lines) expect(await colours(`${word} x:`)).toMatch(new RegExp(`^${word}( x)?:keyword`));
  for (const word of [...RESERVED_WORDS, ...JOINING_WORDS, ...PATTERN_WORDS])
    expect(await colours(`x ${word} y`)).toBe(`${word}:keyword`);
  for (const word of KEYWORDS) expect(await colours(`${word} a-1 0.5`, 'scream')).toBe(`${word}:keyword 0.5:constant`);
  expect(await colours('cwa(p(X)). % so', 'leadsto-classic')).toBe('cwa:keyword X:variable % so:comment');
});
