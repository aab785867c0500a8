// A `leadsto` block loads, runs and is checked by itself. One marked `file=NAME` or `append=NAME` is also written to
// that file, for the commands after it. A command exits with 0, unless its comment says "exits with N".
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { lintSpecification } from '../../src/load/lint.js';
import { check } from '../../src/ttl/check.js';
import { load } from '../language/support.js';
import { leadsto, ROOT, scratch } from '../support/cli.js';

const PAGES = [...readdirSync(ROOT), ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  /^(README|docs\/.*)\.md$/.test(name),
);
/** These bring all the files that their commands need. The others' commands name files that the reader has. */
const WALK_THROUGHS = ['README.md', 'docs/tutorial.md', 'docs/gallery.md', 'docs/fitting.md'];

const textOf = (page) => readFileSync(join(ROOT, page), 'utf8').replaceAll('\r\n', '\n');

function blocksOf(page) {
  return [...textOf(page).matchAll(/^```(\w*) ?(?:(file|append)=(\S+))?\n(.*?)^```/gms)].map(
    ([, language, mode, file, text]) => ({ language, mode, file, text }),
  );
}

function commandsOf({ language, text }) {
  const lines = language === 'sh' ? text.replaceAll('\\\n', ' ').split('\n') : [];
  return lines
    .map((line) => /^(?:npx )?leadsto (.*?)(?:\s+#(.*))?$/.exec(line))
    .filter(Boolean)
    .map(([line, words, comment = '']) => ({
      line,
      args: words.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/, '$2')),
      status: Number(/exits with (\d)/.exec(comment)?.[1] ?? 0),
    }));
}

const errorsIn = (diagnostics) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
const helps = new Map();

function helpOf(command) {
  if (!helps.has(command)) helps.set(command, leadsto([command, '--help']).stdout);
  return helps.get(command);
}

function tryModel(text, files) {
  const specification = load(text, { files });
  expect(errorsIn(lintSpecification(specification)), text).toEqual([]);
  const trace = simulate(specification.models[0]);
  expect(errorsIn(check(specification.properties, [trace], { evidence: false }).diagnostics), text).toEqual([]);
}

describe.each(PAGES)('%s', (page) => {
  const blocks = blocksOf(page);

  if (blocks.some(({ language }) => language === 'leadsto'))
    it('has models that run', () => {
      const files = {};
      for (const { language, mode, file, text } of blocks) {
        if (file) files[file] = mode === 'append' ? `${files[file]}\n${text}` : text;
        if (language === 'leadsto') tryModel(file ? files[file] : text, files);
      }
    });

  if (blocks.flatMap(commandsOf).length > 0)
    it('has commands and flags that exist', () => {
      for (const { line, args } of blocks.flatMap(commandsOf).filter(({ args }) => !args[0].startsWith('-'))) {
        const help = helpOf(args[0]);
        expect(help, line).toContain(`Usage: leadsto ${args[0]}`);
        const flags = args.flatMap((arg) => /^--?[a-z][\w-]*/.exec(arg) ?? []);
        expect(
          flags.filter((flag) => !help.split(/[\s,]+/).includes(flag)),
          line,
        ).toEqual([]);
      }
    });

  it('links to files that exist', () => {
    const prose = textOf(page).replace(/^```.*?^```|`[^`\n]*`/gms, '');
    const targets = [...prose.matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});

it.each(WALK_THROUGHS)('%s works as written, and shows the figures that it makes', async (page) => {
  const cwd = scratch();
  cpSync(join(ROOT, 'specs'), join(cwd, 'specs'), { recursive: true });
  const made = [];
  for (const block of blocksOf(page)) {
    if (block.file)
      (block.mode === 'append' ? appendFileSync : writeFileSync)(join(cwd, block.file), `\n${block.text}`);
    for (const { line, args, status } of commandsOf(block)) {
      // Without a file to write, the viewer would serve its page until it is stopped.
      const result = leadsto(args[0] === 'view' && !args.includes('-o') ? [...args, '-o', 'page.html'] : args, { cwd });
      expect(result.status, `${line}\n${result.stdout}${result.stderr}`).toBe(status);
      expect(result.stderr, line).not.toContain('warning');
      if (args.at(-1).endsWith('.svg')) made.push(basename(args.at(-1)));
      if (args[0] === 'fit') made.push(join(args.at(-1), 'fit.svg'));
    }
  }
  const shown = [...textOf(page).matchAll(/!\[.*\]\((.*)\)/g)].map(([, path]) => join(ROOT, dirname(page), path));
  if (made.length === 0) return;
  expect(shown).toHaveLength(made.length);
  for (const [i, path] of shown.entries())
    await expect(readFileSync(join(cwd, made[i]), 'utf8')).toMatchFileSnapshot(path);
});
