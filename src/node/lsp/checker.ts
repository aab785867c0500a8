import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Connection } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { textOf } from '../../core/diagnostic.js';
import type { LanguageService, Problem } from '../../library/language-service.js';
import { builtPath } from '../assets.js';
import type { Documents } from './documents.js';
import { toDiagnostic } from './protocol.js';

export interface Request {
  readonly file: string;
  readonly texts: ReadonlyMap<string, string>;
  readonly listed: readonly string[];
}

/** Milliseconds. A request that comes with a change, as completion does, is answered before the text is checked. */
const QUICK_DELAY = 3;
/** Milliseconds without a change, after which a large model is checked thoroughly. */
const PAUSE = 300;

/** Keeps the editor's diagnostics up to date: quickly at each change, and thoroughly in a pause. */
export class Checker {
  /** By URI, what the last thorough check found and the quick one before it did not. */
  private readonly deeper = new Map<string, readonly Problem[]>();
  /** The URIs that wait for each kind of check. */
  private quick: string[] = [];
  private thorough: string[] = [];
  private timer?: NodeJS.Timeout;
  private worker?: Worker;
  private isBusy = false;
  private changes = 0;

  constructor(
    private readonly connection: Connection,
    private readonly documents: Documents,
    private readonly service: LanguageService,
  ) {}

  /** A change may bear on any open text. The one that has changed is checked first. */
  schedule(first?: string): void {
    this.changes++;
    this.quick = [...new Set([...(first ? [first] : []), ...this.documents.open.keys()])];
    this.thorough = [];
    this.wait(QUICK_DELAY);
  }

  forget(uri: string): void {
    this.deeper.delete(uri);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  /** So that a warning does not flicker, it stays until the next thorough check, unless its text has changed or moved. */
  problemsOf(document: TextDocument): { problems: Problem[]; isThorough: boolean } {
    const { problems, isThorough } = this.service.check(this.documents.nameOf(document), { quick: true });
    const text = document.getText();
    const kept = (isThorough ? [] : (this.deeper.get(document.uri) ?? [])).flatMap((old) => {
      const span = { ...old.span, source: { ...old.span.source, text } };
      if (textOf(span) !== textOf(old.span) || problems.some((each) => isSame(each, old))) return [];
      return old.span.source.text === text ? old : { ...old, span, fixes: [] };
    });
    return { problems: [...problems, ...kept], isThorough };
  }

  private wait(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.next().catch((thrown: Error) => {
        this.connection.console.error(`A fault in leadsto: ${thrown.stack}`);
        this.wait(PAUSE);
      });
    }, milliseconds);
  }

  private async next(): Promise<void> {
    const isQuick = this.quick.length > 0;
    if (!isQuick && (this.isBusy || this.thorough.length === 0)) return;
    const document = this.documents.open.get((isQuick ? this.quick : this.thorough).shift()!);
    if (document && isQuick) {
      const { problems, isThorough } = this.problemsOf(document);
      this.publish(document, problems);
      if (!isThorough) this.thorough.push(document.uri);
    } else if (document) {
      await this.checkThoroughly(document);
    }
    this.wait(isQuick && this.quick.length === 0 ? PAUSE : QUICK_DELAY);
  }

  private async checkThoroughly(document: TextDocument): Promise<void> {
    const { documents, changes } = this;
    const file = documents.nameOf(document);
    const quick = this.service.check(file, { quick: true }).problems;
    const worker = this.worker ?? new Worker(builtPath('workers/start.cjs'), { workerData: { name: 'editor' } });
    this.worker = undefined;
    this.isBusy = true;
    worker.postMessage({ file, texts: documents.texts(), listed: documents.list() } satisfies Request);
    // A worker that fails has ended, and is not kept.
    const [problems] = (await once(worker, 'message').finally(() => (this.isBusy = false))) as [Problem[]];
    this.worker = worker;
    if (changes !== this.changes) return;
    this.deeper.set(
      document.uri,
      problems.filter((each) => !quick.some((other) => isSame(each, other))),
    );
    this.publish(document, problems);
  }

  private publish({ uri, version }: TextDocument, problems: readonly Problem[]): void {
    const diagnostics = problems.map((each) => toDiagnostic(each, this.documents));
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
  }
}

function isSame(a: Problem, b: Problem): boolean {
  return a.span.from === b.span.from && a.message === b.message;
}
