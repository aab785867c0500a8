import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { bytesOf, type Excerpt } from '../../experiment/across.js';
import { attempt } from '../file-errors.js';
import { writeWhole } from '../write.js';
import { LAYOUT, makeFolder } from './layout.js';

/** The parts of all traces that the properties across runs mention, for as long as they fit in the memory limit. */
export class Excerpts {
  readonly byRun = new Map<number, Excerpt>();
  private bytes = 0;

  constructor(private readonly megabytes: number) {}

  /** They are held twice while they are checked, here and in the worker. */
  get hasRoom(): boolean {
    return this.bytes * 2 <= this.megabytes * 1e6;
  }

  add(run: number, excerpt: Excerpt | undefined): void {
    if (!excerpt) return;
    this.bytes += bytesOf(excerpt);
    if (this.hasRoom) this.byRun.set(run, excerpt);
    else this.byRun.clear();
  }
}

/** An excerpt waits on disk for the command that finishes the experiment, which need not then make its run again. */
export function storeExcerpt(folder: string, run: number, excerpt: Excerpt): void {
  makeFolder(join(folder, LAYOUT.excerpts));
  writeWhole(join(folder, LAYOUT.excerpts, String(run)), serialize(excerpt));
}

/** Nothing, if there is none or it is in another version's form. Its run is then made again. */
export function storedExcerpt(folder: string, run: number): Excerpt | undefined {
  const excerpt = attempt(() => deserialize(readFileSync(join(folder, LAYOUT.excerpts, String(run)))) as Excerpt);
  return excerpt?.terms?.offsets instanceof Int32Array ? excerpt : undefined;
}

export function removeExcerpts(folder: string): void {
  rmSync(join(folder, LAYOUT.excerpts), { recursive: true, force: true });
}
