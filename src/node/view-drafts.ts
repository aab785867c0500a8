import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fail } from '../core/diagnostic.js';
import type { Requests } from '../library/page-data.js';
import { namesIn } from './experiment/layout.js';
import { writeWhole } from './write.js';

/**
 * What the tabs of a served page have changed and not saved. A browser's own storage belongs to one port, and would
 * be out of reach when the command next takes another.
 */
export class DraftFolder {
  /** Tells this file's drafts from those of any other, and says nothing of its path. */
  readonly identity: string;
  private readonly folder: string;

  constructor(path: string) {
    const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
    const state = XDG_STATE_HOME || LOCALAPPDATA || join(homedir(), '.local', 'state');
    this.identity = createHash('sha256').update(path).digest('hex').slice(0, 24);
    this.folder = join(state, 'leadsto', 'drafts', this.identity);
  }

  /** The text of each tab's draft, by the tab's id. */
  read(): Record<string, string> {
    const names = namesIn(this.folder).filter((name) => /^\w+\.json$/.test(name));
    return Object.fromEntries(names.map((name) => [name.split('.')[0], readFileSync(join(this.folder, name), 'utf8')]));
  }

  /** An empty text removes the draft. */
  write({ id, text }: Requests['draft']): void {
    if (!/^\w{1,64}$/.test(id)) fail('bad-request', 'That is not the id of a draft.');
    const path = join(this.folder, `${id}.json`);
    if (text === '') return rmSync(path, { force: true });
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeWhole(path, text);
  }
}
