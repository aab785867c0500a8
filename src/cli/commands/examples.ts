import type { Command } from 'commander';
import { withExamples } from '../flags.js';
import { print } from '../output.js';
import { readdirSync } from 'node:fs';
import { assetPath } from '../../node/assets.js';

export default function define(command: Command): void {
  command.description('list the examples').action(() => readdirSync(assetPath('specs')).forEach((name) => print(name)));
  withExamples(command, ['leadsto examples']);
}
