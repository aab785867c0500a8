import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { commandLine } from '../../core/command-line.js';
import { fail } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { assetPath } from '../../node/assets.js';
import { failToWrite } from '../../node/file-errors.js';
import { writeWhole } from '../../node/write.js';
import { withExamples } from '../flags.js';
import { inform, paint, print } from '../output.js';

export default function define(command: Command): void {
  command
    .description('list the examples, or copy one out to start from')
    .argument('[name]', 'the example to copy')
    .argument('[folder]', "where to put its files (default: a folder of the example's name)")
    .action((name?: string, folder?: string) => (name === undefined ? list() : copy(name, folder ?? name)));
  withExamples(command, ['leadsto examples', 'leadsto examples sam-trap my-study']);
}

/** Every folder of specs/ but the standard library's. */
function exampleNames(): string[] {
  return readdirSync(assetPath('specs'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'lib')
    .map((entry) => entry.name)
    .sort();
}

function filesOf(example: string): string[] {
  const folder = assetPath(`specs/${example}`);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();
}

function mainFileOf(example: string): string {
  const models = filesOf(example).filter((name) => name.endsWith('.leadsto'));
  return models.find((name) => name === 'model.leadsto') ?? models[0];
}

/** The first sentence of the comment that opens the model. */
function summaryOf(example: string): string {
  const text = readFileSync(assetPath(`specs/${example}/${mainFileOf(example)}`), 'utf8');
  const comment = /^(#.*\r?\n)*/.exec(text)?.[0].replace(/\s*^#\s*/gm, ' ') ?? '';
  return comment.trim().split(/(?<=[.?]) /)[0];
}

function list(): void {
  const names = exampleNames();
  const width = Math.max(...names.map((name) => name.length));
  for (const name of names) print(`${paint('bold', name.padEnd(width))}  ${summaryOf(name)}`);
  inform('\nCopy one out with: leadsto examples NAME [FOLDER]');
}

function copy(example: string, folder: string): void {
  const names = exampleNames();
  if (!names.includes(example)) {
    fail('unknown-example', `There is no example named ${example}.`, {
      suggestion: didYouMean(example, names) ?? `The examples are ${names.join(', ')}.`,
    });
  }
  const files = filesOf(example);
  const taken = files.map((name) => join(folder, name)).find((path) => existsSync(path));
  if (taken) {
    fail('file-exists', `${taken} is there already, so nothing was copied.`, {
      suggestion: `Name another folder: leadsto examples ${example} FOLDER`,
    });
  }
  for (const name of files) {
    const path = join(folder, name);
    try {
      mkdirSync(dirname(path), { recursive: true });
    } catch (thrown) {
      failToWrite(path, thrown);
    }
    writeWhole(path, readFileSync(assetPath(`specs/${example}/${name}`)));
    print(path);
  }
  inform(`\nTry: ${commandLine('run', join(folder, mainFileOf(example)))}`);
  if (files.includes('experiment.leadsto'))
    inform(`     ${commandLine('experiment', join(folder, 'experiment.leadsto'))}`);
}
