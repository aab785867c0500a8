import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, parse, sep } from 'node:path';
import type { Command } from 'commander';

/** The shells of Windows leave `*` and `?` to the program. So every list of files is expanded here, as sh would. */
export function expandWildcards(command: Command): void {
  for (const argument of command.registeredArguments.filter(({ variadic, parseArg }) => variadic && !parseArg))
    argument.argParser((path: string, earlier: readonly string[] = []) => [...earlier, ...matchesOf(path)]);
}

/** A path that exists, or that matches nothing, stands for itself. */
function matchesOf(path: string): string[] {
  if (!/[*?]/.test(path) || existsSync(path)) return [path];
  const { root } = parse(path);
  const parts = path.slice(root.length).replaceAll('/', sep).split(sep);
  const found = parts.reduce((folders, part) => folders.flatMap((folder) => within(folder, part)), [root]);
  return found.length > 0 ? found : [path];
}

function within(folder: string, part: string): string[] {
  if (!statSync(folder || '.').isDirectory()) return [];
  const source = part.replace(/[$()+.[\\\]^{|}]/g, '\\$&').replace(/[*?]/g, (sign) => (sign === '*' ? '.*' : '.'));
  const pattern = new RegExp(`^${part.startsWith('.') ? '' : '(?!\\.)'}${source}$`, sep === '/' ? 'su' : 'siu');
  const names = /[*?]/.test(part) ? readdirSync(folder || '.').filter((name) => pattern.test(name)) : [part];
  return names
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path));
}
