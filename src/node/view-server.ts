import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fail, formatDiagnostic } from '../core/diagnostic.js';
import { errorCode } from './file-errors.js';
import type { Gathered } from './view-files.js';
import { viewerPage } from './view-page.js';

const LOOPBACK = '127.0.0.1';
/** Milliseconds between looks at the files. Watching them misses editors that save by renaming, and network drives. */
const POLL = 250;

function stampOf(paths: readonly string[]): string {
  const stamp = (path: string): unknown => {
    try {
      const { mtimeMs, size, ino } = statSync(path);
      return [mtimeMs, size, ino];
    } catch {
      return 'missing';
    }
  };
  return paths.map(stamp).join(';');
}

/** Calls `onChange` with the files once they have changed and then stayed as they are for a moment. */
function follow(first: Gathered, gather: () => Gathered, onChange: (gathered: Gathered) => void): void {
  let { paths } = first;
  let [served, seen] = [stampOf(paths), ''];
  setInterval(() => {
    const [before, now] = [seen, (seen = stampOf(paths))];
    if (now === served || now !== before) return;
    const gathered = gather();
    // A change that comes during the gathering must still count as one.
    served = gathered.paths.join() === paths.join() ? now : stampOf(gathered.paths);
    paths = gathered.paths;
    onChange(gathered);
  }, POLL).unref();
}

/**
 * Serves the viewer until the process ends, and gives its address. Others on this machine, and other sites in the
 * browser, can reach loopback too, so the path holds a secret and the Host header must be our own.
 */
export async function serveViewer(first: Gathered, gather: () => Gathered, port: number): Promise<string> {
  const root = `/${randomBytes(12).toString('hex')}/`;
  const page = viewerPage({ files: [], notes: [], served: true });
  const listeners = new Set<ServerResponse>();
  let latest = first;
  const server = createServer(({ url, method, headers }, response) => {
    const send = (status: number, type: string): ServerResponse =>
      response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'no-store' });
    const isOwn = method === 'GET' && /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? '');
    if (isOwn && url === root) send(200, 'text/html').end(page);
    else if (isOwn && url === `${root}files`) {
      const notes = [...latest.data.notes, ...latest.fileErrors.map(formatDiagnostic)];
      send(200, 'application/json').end(JSON.stringify({ ...latest.data, notes }));
    } else if (isOwn && url === `${root}changes`) {
      listeners.add(send(200, 'text/event-stream').on('close', () => listeners.delete(response)));
      response.write('data: ready\n\n');
    } else send(404, 'text/plain').end('Open the address that leadsto view printed.\n');
  });
  try {
    await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, LOOPBACK, resolve));
  } catch (thrown) {
    const cause = errorCode(thrown) === 'EADDRINUSE' ? 'it is in use' : (thrown as Error).message;
    fail('cannot-serve', `Cannot serve on port ${port}: ${cause}.`, {
      suggestion: 'Leave out --port to take a free one.',
    });
  }
  follow(first, gather, (gathered) => {
    latest = gathered;
    for (const listener of listeners) listener.write('data: changed\n\n');
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${root}`;
}

/** Asks the program named in BROWSER, or else the system, to open an address. */
export function openBrowser(address: string, onFailure: () => void): void {
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ['open'],
    win32: ['rundll32', 'url.dll,FileProtocolHandler'],
  };
  const [program, ...args] = process.env.BROWSER ? [process.env.BROWSER] : (openers[process.platform] ?? ['xdg-open']);
  spawn(program, [...args, address], { stdio: 'ignore', detached: true })
    .on('error', onFailure)
    .on('exit', (status) => status && onFailure())
    .unref();
}
