import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { formatDiagnostic, LeadstoError } from '../../src/core/diagnostic.js';
import { DrawKey } from '../../src/core/random.js';
import { tokenize } from '../../src/language/syntax/lexer.js';
import { lintSpecification } from '../../src/load/lint.js';
import { ROOT } from '../support/cli.js';
import { load } from './support.js';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 60);
const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');
const SEEDS = [
  ...['first', 'ants', 'contagion', 'organisation', 'adaptive-network'].map((name) => [
    name,
    readdirSync(join(ROOT, 'specs', name))
      .filter((file) => file.endsWith('.leadsto'))
      .map((file) => read('specs', name, file).replace('use "model.leadsto"', ''))
      .join('\n'),
  ]),
  ...['networks', 'awareness'].map((name) => [name, read('specs/lib', `${name}.leadsto`)]),
  ['the manual', /```leadsto\n(.*?)```/s.exec(read('docs/notation.md'))[1]],
];
const STRANGERS =
  `( ) [ ] , : = ->> _ ' " # \n \0 ∀ | . % 1e999 -1 0 X any time trace at in to by if then else not forall where otherwise choose( uniform(0,1) now period dt start obeys always \ud800`.split(
    ' ',
  );

function mutate(text, key) {
  let site = 0;
  const below = (count) => Math.floor(key.withNumber(site++).uniform() * count);
  const tokens = tokenize(text);
  const pick = () => tokens[below(tokens.length)];
  const token = pick();
  const like = tokens.filter(({ kind }) => kind === token.kind);
  const slice = ({ from, to }) => text.slice(from, to);
  const put = (middle, to = token.to) => text.slice(0, token.from) + middle + text.slice(to);
  return [
    () => put(''),
    () => put(slice(like[below(like.length)])),
    () => put(slice(like[below(like.length)])),
    () => put(STRANGERS[below(STRANGERS.length)]),
    () => put(`${STRANGERS[below(STRANGERS.length)]} `, token.from),
    () => put(text.substr(pick().from, below(60))),
    () => text.slice(0, token.from + 1),
  ][below(7)]();
}

it.each(SEEDS)('mutations of %s give a result or a diagnostic', (name, original) => {
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const key = DrawKey.ofSeed(round).withText(name);
    const text = [0, 1].slice(round % 2).reduce((done, i) => mutate(done, key.withNumber(i)), original);
    try {
      lintSpecification(load(text)).forEach(formatDiagnostic);
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw new Error(`Round ${round} crashed on:\n${text}`, { cause: thrown });
      expect(
        thrown.diagnostics.filter(({ span, code }) => !span && code !== 'too-many-errors'),
        text,
      ).toEqual([]);
      expect(thrown.message, text).not.toMatch(/undefined|\[object|too deeply/);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(ROUNDS / 4);
});
