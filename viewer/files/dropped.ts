import { USUAL_RUNS } from '../../src/library/page-data.js';
import type { GivenFile } from '../work/workspace.js';

/** A file or a folder, whichever way the browser offers it. */
type Item = { name: string } & ({ file(): Promise<File> } | { children(): Promise<Item[]> });

function ofHandle(handle: FileSystemHandle): Item {
  const { name, kind } = handle;
  if (kind === 'file') return { name, file: () => (handle as FileSystemFileHandle).getFile() };
  const children = async (): Promise<Item[]> => {
    const items: Item[] = [];
    for await (const child of (handle as unknown as { values(): AsyncIterable<FileSystemHandle> }).values())
      items.push(ofHandle(child));
    return items;
  };
  return { name, children };
}

function ofEntry(entry: FileSystemEntry): Item {
  const { name, isFile } = entry;
  if (isFile)
    return { name, file: () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) };
  const children = async (): Promise<Item[]> => {
    const [reader, items] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Item[]];
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (batch.length === 0) return items;
      items.push(...batch.map(ofEntry));
    }
  };
  return { name, children };
}

export async function readFile(file: File, name: string = file.name): Promise<GivenFile> {
  return { name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

async function readItem(item: Item, folder: string = '', most: number = Infinity): Promise<GivenFile[]> {
  const path = folder + item.name;
  if ('file' in item) return [await readFile(await item.file(), path)];
  const children = (await item.children()).filter(({ name }) => !name.startsWith('.'));
  const isExperiment = children.some(({ name }) => name === 'manifest.json');
  const read = children
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .slice(0, most)
    .map((child) => readItem(child, `${path}/`, isExperiment && child.name === 'traces' ? USUAL_RUNS : Infinity));
  return (await Promise.all(read)).flat();
}

/** Call it during the drop: the browser withdraws the items afterwards. */
export async function readDropped({ items }: DataTransfer): Promise<GivenFile[]> {
  const read = [...items]
    .filter(({ kind }) => kind === 'file')
    .map(async (item: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> }) => {
      const entry = item.webkitGetAsEntry();
      if (!entry?.isDirectory) return readFile(item.getAsFile() as File);
      // Chromium cannot read entries in a page that was opened from disk, and other browsers have no handles.
      return readItem(item.getAsFileSystemHandle ? ofHandle(await item.getAsFileSystemHandle()) : ofEntry(entry));
    });
  return (await Promise.all(read)).flat();
}
