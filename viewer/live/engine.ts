import type { Trace } from '../../src/index.js';
import type { Assistance } from '../work/assist.js';
import type { Jobs as RunJobs } from '../work/jobs.js';

type Jobs = RunJobs & Assistance;

export type Call = { [Name in keyof Jobs]: { id: number; name: Name; args: Parameters<Jobs[Name]> } }[keyof Jobs];
export type Answer = { id: number; value?: unknown; fault?: string };

export class Cancelled extends Error {}

/** The page's side of the worker. A job cannot be asked to stop, so cancelling ends the worker and starts another. */
export class Engine {
  /** Every trace that the page has, by key. */
  readonly traces = new Map<string, Trace>();
  private worker!: Worker;
  /** The keys of the traces that this worker has too. */
  private shared = new Set<string>();
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(reason: Error): void }>();
  private readonly address: string;
  private nextId = 0;

  constructor(readonly script: string) {
    this.address = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
    this.start();
  }

  /** `needed` are the keys of the traces that the job reads. */
  call<Name extends keyof Jobs>(
    name: Name,
    args: Parameters<Jobs[Name]>,
    needed: readonly string[] = [],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    for (const key of needed.filter((each) => !this.shared.has(each))) {
      this.worker.postMessage({ id: -1, name: 'keep', args: [key, this.traces.get(key)?.data] });
      this.shared.add(key);
    }
    return new Promise((resolve, reject) => {
      this.waiting.set(this.nextId, { resolve: resolve as (value: unknown) => void, reject });
      this.worker.postMessage({ id: this.nextId++, name, args });
    });
  }

  /** Takes in a trace that the worker has just made or read. */
  adopt(key: string, trace: Trace): void {
    this.traces.set(key, trace);
    this.shared.add(key);
  }

  forgetAllBut(keys: ReadonlySet<string>): void {
    const unwanted = [...this.traces.keys()].filter((key) => !keys.has(key));
    for (const key of unwanted) {
      this.traces.delete(key);
      this.shared.delete(key);
    }
    this.worker.postMessage({ id: -1, name: 'forget', args: [unwanted] });
  }

  cancel(reason: Error = new Cancelled()): void {
    this.worker.terminate();
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
    this.start();
  }

  private start(): void {
    this.shared = new Set();
    this.worker = new Worker(this.address);
    this.worker.onmessage = ({ data: { id, value, fault } }: MessageEvent<Answer>) => {
      const caller = this.waiting.get(id);
      this.waiting.delete(id);
      if (fault === undefined) caller?.resolve(value);
      else caller?.reject(new Error(fault));
    };
    this.worker.onerror = ({ message }) => {
      if (this.waiting.size > 0) this.cancel(new Error(message || 'The engine stopped.'));
    };
  }
}
