import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { COMMAND, scratch } from '../support/cli.js';
import { connect } from './client.mjs';

let editor;
beforeAll(async () => {
  editor = await connect(COMMAND, { capabilities: { textDocument: { hover: { contentFormat: ['markdown'] } } } });
});
afterAll(async () => expect(await editor.stop()).toBe(0));

const range = (line, from, to) => ({ start: { line, character: from }, end: { line, character: to } });
const uriOf = (...parts) => pathToFileURL(join(...parts)).href;

test('a misspelt state is underlined and fixed, after an emoji and with CRLF', async () => {
  const uri = 'untitled:Untitled-1';
  const found = await editor.open(uri, "state '😀', rain\r\ngiven '😀', rian\r\n");
  const message = 'There is no state named rian. Did you mean rain?';
  expect(found).toMatchObject([{ range: range(1, 12, 16), severity: 1, code: 'unknown-state', message }]);
  const actions = await editor.ask('codeAction', uri, undefined, {
    range: range(1, 0, 0),
    context: { diagnostics: found },
  });
  expect(actions.map(({ title, isPreferred }) => [title, isPreferred])).toEqual([
    ['Change to rain', true],
    ['Declare: state rian', false],
  ]);
  const [{ newText, range: where }] = actions[0].edit.changes[uri];
  expect(await editor.change(uri, newText, where)).toEqual([]);
  expect((await editor.ask('documentSymbol', uri)).map(({ name }) => name)).toEqual(['😀', 'rain', "given '😀'"]);
  expect(await editor.ask('documentHighlight', uri, [1, 13])).toEqual([
    { range: range(0, 12, 16), kind: 1 },
    { range: range(1, 12, 16), kind: 3 },
  ]);
  const { tokenTypes } = editor.capabilities.semanticTokensProvider.legend;
  const { data } = await editor.ask('semanticTokens/full', uri);
  expect(data.slice(0, 10)).toEqual([
    0,
    0,
    5,
    tokenTypes.indexOf('keyword'),
    0,
    0,
    6,
    4,
    tokenTypes.indexOf('method'),
    0,
  ]);
  expect(await editor.close(uri)).toEqual([]);
});

test('files on disk count, in any encoding, until the editor has a text of its own for them', async () => {
  const model = 'use "the world.leadsto"\nproperty dry: never wet\n';
  const world = Buffer.from('\ufeff# Café <b>*floor*</b>\r\nstate wet\r\ngiven wet', 'utf16le');
  const folder = join(
    scratch({ 'my modèl #1/the world.leadsto': world, 'my modèl #1/m.leadsto': model }),
    'my modèl #1',
  );
  const [uri, worldUri] = [uriOf(folder, 'm.leadsto'), uriOf(folder, 'the world.leadsto')];
  writeFileSync(join(folder, 'closed.leadsto'), 'use "m.leadsto"\ndraw hide wet');
  expect(await editor.open(uri, model)).toEqual([]);
  const [place] = await editor.ask('definition', uri, [1, 21]);
  expect([fileURLToPath(place.uri), place.range]).toEqual([fileURLToPath(worldUri), range(1, 6, 9)]);
  const { value } = (await editor.ask('hover', uri, [1, 21])).contents;
  expect(value).toContain('```leadsto\nstate wet\n```\n\nCafé \\<b>\\*floor\\*\\</b>');
  expect(value).toContain(
    'Produced by:\n- `given wet`, the world.leadsto:3\n\nRead by:\n- `property dry`, m.leadsto:2',
  );
  const { changes } = await editor.ask('rename', uri, [1, 21], { newName: 'damp' });
  expect(
    Object.values(changes)
      .map(({ length }) => length)
      .sort(),
  ).toEqual([1, 1, 2]);
  expect(await editor.ask('references', uri, [1, 21], { context: { includeDeclaration: false } })).toHaveLength(3);
  await expect(editor.ask('prepareRename', uri, [1, 15])).rejects.toThrow('no name of yours');

  void editor.open(worldUri, 'state soaked');
  expect(await editor.diagnostics(uri, ({ length }) => length > 0)).toMatchObject([{ code: 'unknown-state' }]);
  void editor.close(worldUri);
  await editor.diagnostics(uri, ({ length }) => length === 0);
  await editor.close(uri);
});

test('a Windows editor gets its own spelling of each URI back', async () => {
  const [world, model] = ['file:///C:/My%20Models/lib/world.leadsto', 'file:///c%3A/My%20Models/m.leadsto'];
  await editor.open(world, 'sort Agent = ann\nstate busy(Agent)');
  await editor.open(model, 'use "lib\\world.leadsto"\ngiven busy(a');
  expect(await editor.ask('definition', model, [1, 7])).toEqual([{ uri: world, range: range(1, 6, 10) }]);
  const [first] = await editor.ask('completion', model, [1, 12]);
  expect(first.textEdit).toEqual({ range: range(1, 11, 12), newText: 'ann' });
  expect((await editor.ask('signatureHelp', model, [1, 12])).signatures[0].label).toBe('busy(Agent)');
  for (const uri of [world, model]) await editor.close(uri);
});

test('the standard library opens as a file, which has no errors and can be asked about', async () => {
  await editor.open('untitled:2', 'use networks\nsort Node += x\ngiven level(x) = 1');
  const [
    {
      uri,
      range: { start },
    },
  ] = await editor.ask('definition', 'untitled:2', [2, 7]);
  expect(await editor.open(uri, readFileSync(fileURLToPath(uri), 'utf8'))).toEqual([]);
  const found = await editor.ask('references', uri, [start.line, start.character], {
    context: { includeDeclaration: true },
  });
  expect(found.map((each) => each.uri)).toContain('untitled:2');
  for (const each of [uri, 'untitled:2']) await editor.close(each);
});

test.each([
  ['m.lt', 'end_time(5).\nleadsto([], a, b, efgh(2, 1, 1'],
  ['p.fm', '% a\ndenotes(p, holds('],
  ['x.scream', 'c a {}\nfuzy fear {Low 0}'],
])('%s gets diagnostics', async (name, text) => {
  const uri = uriOf(scratch(), name);
  expect(await editor.open(uri, text)).toMatchObject([{ severity: 1, range: { start: { line: 1 } } }]);
  expect(await editor.ask('hover', uri, [0, 1])).toBeNull();
  await editor.close(uri);
});

test("a large model's warnings follow its errors, and stay while it is typed in", async () => {
  const uri = 'untitled:large';
  const text = `state p, q, x(1 to 70)\nrule: p ->> q\n${Array.from({ length: 70 }, (_, i) => `given x(${i + 1})\n`).join('')}`;
  const codes = (found) => found.map(({ code }) => code);
  expect(await editor.open(uri, text)).toEqual([]);
  expect(codes(await editor.diagnostics(uri))).toContain('never-produced');
  expect(codes(await editor.change(uri, `${text}# more`))).toContain('never-produced');
  expect(codes(await editor.change(uri, `${text}given y`))).toContain('unknown-state');
  await editor.close(uri);
});

test('the server ends when its editor goes away', async () => {
  const { child } = await connect(COMMAND);
  child.stdin.end();
  expect((await once(child, 'exit'))[0]).toBe(1);
});
