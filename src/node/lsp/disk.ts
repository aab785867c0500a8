import { readdirSync, statSync, type Dirent } from 'node:fs';
import { posix } from 'node:path';
import { URI } from 'vscode-uri';
import { fileKindOf } from '../../library/file-kinds.js';
import { assetPath } from '../assets.js';
import { readUsedFile } from '../sources.js';

/** An editor may be opened on a whole home folder. */
const MOST_FOLDERS = 1000;

/** With forward slashes and a small drive letter, whichever way the editor wrote it. */
export function pathOf({ fsPath }: URI): string {
  return fsPath.replaceAll('\\', '/');
}

export function isModelFile(name: string): boolean {
  return fileKindOf(name) === 'source' || fileKindOf(name) === 'part';
}

/** The saved files. The standard library is read from its files too, since an editor has to open them. */
export class Disk {
  private readonly libraryFolder = pathOf(URI.file(assetPath('specs/lib')));
  private readonly texts = new Map<string, { stamp: string; text?: string }>();

  nameOf(path: string): string {
    return posix.dirname(path) === this.libraryFolder ? `std:${posix.basename(path, '.leadsto')}` : path;
  }

  pathOf(name: string): string {
    return name.startsWith('std:') ? `${this.libraryFolder}/${name.slice(4)}.leadsto` : name;
  }

  read(name: string): string | undefined {
    const path = this.pathOf(name);
    const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
    if (!stats?.isFile()) return undefined;
    const stamp = `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}`;
    if (this.texts.get(name)?.stamp !== stamp) this.texts.set(name, { stamp, text: readUsedFile(path) });
    return this.texts.get(name)!.text;
  }

  /** The files that can use others, or be used: in the `near` folders, and breadth first under the `roots`. */
  search(near: readonly string[], roots: readonly string[]): string[] {
    const deep = new Set(roots);
    const found = new Set<string>();
    const look = (folder: string, descend: boolean): void => {
      const entries = folder === this.libraryFolder ? [] : attempt(() => readdirSync(folder, { withFileTypes: true }));
      for (const entry of (entries ?? []).filter(isVisible)) {
        const path = `${folder.replace(/\/$/, '')}/${entry.name}`;
        if (!entry.isDirectory() && /\.(leadsto|scream)$/i.test(path)) found.add(path);
        else if (entry.isDirectory() && descend && deep.size < MOST_FOLDERS) deep.add(path);
      }
    };
    for (const folder of new Set(near)) look(folder, false);
    for (const folder of deep) look(folder, true);
    return [...found];
  }
}

function isVisible({ name }: Dirent): boolean {
  return !name.startsWith('.') && name !== 'node_modules';
}

/** What cannot be looked at is taken not to be there. */
function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
