import type { Work } from '../state/state.js';
import { request } from './server.js';

/** What one tab has changed. Each tab writes only its own, so none can erase another's. */
export interface Draft {
  readonly id: string;
  readonly time: number;
  readonly work: Partial<Work>;
}

const VERSION = 2;
/** A browser keeps about five million characters for a site. Dropped files beyond this many bytes stay out. */
const MOST_DROPPED_BYTES = 1_000_000;

/** The drafts of one page. A served page's go to its command, and stay in the browser only until they have got there. */
export class DraftStore {
  private readonly prefix: string;
  /** Pages opened from disk share one storage. The first release kept their edits alone, under this key. */
  private readonly firstVersionKey = `leadsto edits 1 ${location.pathname}`;
  private readonly unsent = new Map<string, string>();
  private isSending = false;

  constructor(private readonly served?: string) {
    this.prefix = `leadsto draft ${served ?? location.pathname} `;
  }

  /** The id of the draft that this tab had before it was loaded again. From now on it is `id`. */
  exchangeTab(id: string): string | undefined {
    return withStorage(() => {
      const earlier = sessionStorage.getItem(this.prefix);
      sessionStorage.setItem(this.prefix, id);
      return earlier ?? undefined;
    });
  }

  /** The newest first. */
  async read(): Promise<Draft[]> {
    const sent: Record<string, string> = this.served ? await (await fetch('drafts')).json() : {};
    const own = withStorage(() => Object.entries<string>(localStorage))?.flatMap(([key, text]) => {
      if (key === this.firstVersionKey) return [['first', `{"version":${VERSION},"time":0,"work":{"edits":${text}}}`]];
      return key.startsWith(this.prefix) ? [[key.slice(this.prefix.length), text]] : [];
    });
    return Object.entries<string>({ ...sent, ...Object.fromEntries(own ?? []) })
      .flatMap(([id, text]) => parse(id, text))
      .sort((a, b) => b.time - a.time);
  }

  write({ id, time, work }: Draft): void {
    let room = MOST_DROPPED_BYTES;
    const dropped = work.dropped
      ?.toSorted((a, b) => a.bytes.length - b.bytes.length)
      .filter(({ bytes }) => (room -= bytes.length) >= 0)
      .sort((a, b) => (work.dropped?.indexOf(a) ?? 0) - (work.dropped?.indexOf(b) ?? 0))
      .map((file) => ({ ...file, bytes: textOfBytes(file.bytes) }));
    this.put(id, JSON.stringify({ version: VERSION, time, work: { ...work, dropped } }));
  }

  remove(id: string): void {
    if (id === 'first') withStorage(() => localStorage.removeItem(this.firstVersionKey));
    else this.put(id, '');
  }

  /** An empty text removes a draft. For a served page it has to be kept like any other, until the command has it. */
  private put(id: string, text: string): void {
    const key = this.prefix + id;
    withStorage(() => (text || this.served ? localStorage.setItem(key, text) : localStorage.removeItem(key)));
    if (!this.served) return;
    this.unsent.set(id, text);
    if (!this.isSending) void this.send();
  }

  private async send(): Promise<void> {
    this.isSending = true;
    try {
      for (const [id, text] of this.unsent) {
        this.unsent.delete(id);
        await request('draft', { id, text });
        if (!this.unsent.has(id)) withStorage(() => localStorage.removeItem(this.prefix + id));
      }
    } catch {
      // The browser's copy stays, and the page says that the command has stopped.
    }
    this.isSending = false;
  }
}

/** A draft is written at every change, and its files seldom change. */
const texts = new WeakMap<Uint8Array, string>();

function textOfBytes(bytes: Uint8Array): string {
  const text = texts.get(bytes) ?? Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  texts.set(bytes, text);
  return text;
}

/** Where storage is forbidden or full, the question before leaving still guards the work. */
function withStorage<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** A draft that is damaged, or that a later release wrote, is left where it is. */
function parse(id: string, text: string): Draft[] {
  try {
    const { version, time, work } = JSON.parse(text);
    const dropped = work.dropped?.map((file: { bytes: string }) => ({
      ...file,
      bytes: Uint8Array.from(file.bytes, (sign) => sign.charCodeAt(0)),
    }));
    return version === VERSION ? [{ id, time, work: { ...work, dropped: dropped ?? [] } }] : [];
  } catch {
    return [];
  }
}
