import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import * as v from 'valibot';
import { diagnosticsOf, fail, formatDiagnostic } from '../core/diagnostic.js';
import type { Requests } from '../library/page-data.js';
import { errorCode } from './file-errors.js';
import { DraftFolder } from './view-drafts.js';
import type { Gathered } from './view-files.js';
import { viewerPage } from './view-page.js';
import { saveSource } from './view-save.js';

const LOOPBACK = '127.0.0.1';
/** Milliseconds between looks at the files. Watching them misses editors that save by renaming, and network drives. */
const POLL = 250;
/** Each letter of a name that is being typed is asked for, so only the latest are looked out for. */
const MOST_AWAITED = 20;

const REQUESTS = {
  save: v.object({ name: v.string(), base: v.string(), text: v.string() }),
  use: v.object({ names: v.array(v.string()) }),
  draft: v.object({ id: v.string(), text: v.string() }),
} satisfies { [Name in keyof Requests]: v.GenericSchema<Requests[Name]> };

type Gather = (wanted: readonly string[]) => Gathered;

function stampOfFile(path: string): string {
  try {
    const { mtimeMs, size, ino } = statSync(path);
    return [mtimeMs, size, ino].join();
  } catch {
    return 'missing';
  }
}

function stampOf(paths: readonly string[], known?: ReadonlyMap<string, string>): string {
  return paths.map((path) => known?.get(path) ?? stampOfFile(path)).join(';');
}

/** The files of a served page, as they now are. */
class ServedFiles {
  private wanted: readonly string[] = [];
  private stamp: string;

  constructor(
    public latest: Gathered,
    private readonly gather: Gather,
    private readonly onChange: () => void,
  ) {
    this.stamp = stampOf(latest.paths);
    let seen = '';
    // A change counts once the files have stayed as they are for a moment.
    setInterval(() => {
      const [before, now] = [seen, (seen = stampOf(this.latest.paths))];
      if (now !== this.stamp && now === before) this.refresh();
    }, POLL).unref();
  }

  save({ name, base, text }: Requests['save']): void {
    saveSource(this.latest.sources.get(name) ?? fail('not-served', 'It is not a file of this page.'), base, text);
    this.refresh();
  }

  use({ names }: Requests['use']): void {
    const isHeld = (name: string): boolean => this.latest.data.files.some((file) => file.name === name);
    const all = [...new Set([...this.wanted, ...names])];
    this.wanted = [...all.filter(isHeld), ...all.filter((name) => !isHeld(name)).slice(-MOST_AWAITED)];
    this.refresh();
  }

  private refresh(): void {
    // A change that comes during the gathering must still count as one.
    const { paths, data } = this.latest;
    const before = new Map(paths.map((path) => [path, stampOfFile(path)]));
    const isAsBefore = stampOf(paths, before) === this.stamp;
    this.latest = this.gather(this.wanted);
    this.stamp = stampOf(this.latest.paths, before);
    if (!isAsBefore || this.latest.data.files.length !== data.files.length) this.onChange();
  }
}

/**
 * Serves the viewer until the process ends, and gives its address. Others on this machine, and other sites in the
 * browser, can reach loopback too. So the path holds a secret, the Host header must be our own, and a request to do
 * something must come from our own origin.
 */
export async function serveViewer(first: Gathered, gather: Gather, port: number): Promise<string> {
  const root = `/${randomBytes(12).toString('hex')}/`;
  const drafts = new DraftFolder(first.subject);
  const page = viewerPage({ files: [], notes: [], served: drafts.identity });
  const listeners = new Set<ServerResponse>();
  const files = new ServedFiles(first, gather, () => listeners.forEach((each) => each.write('data: changed\n\n')));
  const answers: Partial<Record<string, (body: unknown) => object | void>> = {
    'GET files': () => {
      const { data, fileErrors } = files.latest;
      return { ...data, notes: [...data.notes, ...fileErrors.map(formatDiagnostic)] };
    },
    'GET drafts': () => drafts.read(),
    'POST save': (body) => files.save(v.parse(REQUESTS.save, body)),
    'POST use': (body) => files.use(v.parse(REQUESTS.use, body)),
    'POST draft': (body) => drafts.write(v.parse(REQUESTS.draft, body)),
  };
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const { url = '', method, headers } = request;
    const send = (status: number, type: string): ServerResponse =>
      response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'no-store' });
    const isOwnHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? '');
    const isOwn =
      isOwnHost && url.startsWith(root) && (method === 'GET' || headers.origin === `http://${headers.host}`);
    const route = isOwn ? `${method} ${url.slice(root.length)}` : '';
    if (route === 'GET ') return send(200, 'text/html').end(page);
    if (route === 'GET changes') {
      listeners.add(send(200, 'text/event-stream').on('close', () => listeners.delete(response)));
      return response.write('data: ready\n\n');
    }
    const answer = answers[route];
    if (!answer) return send(404, 'text/plain').end('Open the address that leadsto view printed.\n');
    let reply: object | void;
    try {
      reply = answer(JSON.parse((await readText(request)) || '{}'));
    } catch (thrown) {
      const [{ message, suggestion = '' }] = diagnosticsOf(thrown);
      reply = { refusal: `${message} ${suggestion}`.trim() };
    }
    return send(200, 'application/json').end(JSON.stringify(reply ?? {}));
  };
  const server = createServer((request, response) => void respond(request, response));
  try {
    await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, LOOPBACK, resolve));
  } catch (thrown) {
    const cause = errorCode(thrown) === 'EADDRINUSE' ? 'it is in use' : (thrown as Error).message;
    fail('cannot-serve', `Cannot serve on port ${port}: ${cause}.`, {
      suggestion: 'Leave out --port to take a free one.',
    });
  }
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
