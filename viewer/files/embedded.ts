import type { PageData, PageFile } from '../../src/library/page-data.js';
import { joined } from '../../src/trace/native/lines.js';
import type { Engine } from '../live/engine.js';
import { inflate } from '../work/inflate.js';
import type { GivenFile } from '../work/workspace.js';

/** The files that came from the command. */
export interface Delivery extends Omit<PageData, 'files'> {
  readonly files: readonly GivenFile[];
}

export function embedded<Value>(id: string): Value {
  return JSON.parse(document.getElementById(id)?.textContent ?? '');
}

/** The page's own data. The worker inflates each piece as it arrives, while the browser reads on. */
export async function readEmbedded(engine: Engine): Promise<Delivery> {
  const inflated: Promise<ArrayBuffer | undefined>[] = [];
  const elements = (): Element[] => [...document.querySelectorAll('script[type="application/gzip"]')];
  // An element is whole once something follows it. One that the worker fails to inflate, or is stopped at, is done here.
  const observer = new MutationObserver(() => {
    for (const { textContent, nextSibling } of elements().slice(inflated.length)) {
      if (nextSibling) inflated.push(engine.call('inflate', [textContent]).catch(() => undefined));
    }
  });
  observer.observe(document.body, { childList: true });
  await new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
  observer.disconnect();
  const all = elements();
  return unpack(embedded<PageData<number>>('data'), async (i) => (await inflated[i]) ?? inflate(all[i].textContent));
}

export async function unpack<Piece>(
  data: PageData<Piece>,
  bytesOf: (piece: Piece) => Promise<ArrayBuffer>,
): Promise<Delivery> {
  const whole = async ({ pieces, ...about }: PageFile<Piece>): Promise<GivenFile> => {
    const buffers = await Promise.all(pieces.map((piece) => bytesOf(piece)));
    return { ...about, bytes: joined(buffers.map((buffer) => new Uint8Array(buffer))) };
  };
  return { ...data, files: await Promise.all(data.files.map(whole)) };
}
