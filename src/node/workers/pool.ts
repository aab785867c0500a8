import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { LeadstoError } from '../../core/diagnostic.js';
import { builtPath } from '../assets.js';
import { errorCode } from '../file-errors.js';
import { BATCH_MILLISECONDS, overMemory, overTime, USUAL_MEGABYTES, WATCH } from './messages.js';
import type { Answer, Batch, TaskLimits } from './messages.js';

const LARGEST_BATCH = 2000;
/** A worker that is this far past its deadline is stuck, rather than about to notice. */
const GRACE_MILLISECONDS = 300;
/** Room on a worker's heap for leadsto itself. */
const OWN_MEGABYTES = 32;

export interface PoolOptions {
  /** The most worker threads. One for each core, unless given. */
  readonly jobs?: number;
  readonly limits?: TaskLimits;
  /** Ends the work in hand, which then throws the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Stands for the reply to a task during which its worker was stopped, or died. */
export class Lost {
  constructor(readonly message: string) {}
}

interface Thread<Task> {
  readonly worker: Worker;
  readonly watch: Float64Array;
  /** What the worker has been sent and has not answered. It is working on the first. */
  readonly batches: Batch<Task>[];
  /** How many tasks to put in its next batch. */
  size: number;
  /** Why it is ending, and in which task if we stopped it. */
  end?: { readonly message: string; readonly serial?: number };
}

export interface BatchOptions {
  readonly largestBatch?: number;
  /** Called after the replies that came together. */
  readonly afterReplies?: () => void;
}

interface Work<Task, Reply> extends BatchOptions {
  readonly tasks: Iterator<Task>;
  readonly onReply: (task: Task, reply: Reply | Lost) => void;
  readonly settle: (failure?: unknown) => void;
}

/**
 * Worker threads, started as they are needed. One that is stopped or dies costs its current task, and is replaced.
 * `name` is that of a file NAME.worker.ts under src/node, which calls `serve` and gets `setup`.
 */
export class Pool<Task, Reply> {
  private readonly threads = new Set<Thread<Task>>();
  /** Tasks that a worker was sent and did not do. */
  private returned: Task[] = [];
  private serial = 1;
  private work?: Work<Task, Reply>;
  private readonly jobs: number;
  private readonly limits: TaskLimits;
  private readonly signal?: AbortSignal;

  constructor(
    private readonly name: string,
    private readonly setup: unknown,
    { jobs = availableParallelism(), limits = { megabytes: USUAL_MEGABYTES }, signal }: PoolOptions = {},
  ) {
    [this.jobs, this.limits, this.signal] = [jobs, limits, signal];
  }

  /** Tasks are drawn only as workers come free, so the iterator can heed the replies so far. One call at a time. */
  async run(tasks: Iterable<Task>, onReply: Work<Task, Reply>['onReply'], options: BatchOptions = {}): Promise<void> {
    this.signal?.throwIfAborted();
    const watchdog = setInterval(() => this.stopOverdue(), 100);
    const abort = (): void => this.work?.settle(this.signal?.reason);
    this.signal?.addEventListener('abort', abort);
    try {
      await new Promise<void>((resolve, reject) => {
        const settle = (failure?: unknown): void => {
          this.work = undefined;
          if (failure) reject(failure);
          else resolve();
        };
        this.work = { ...options, tasks: tasks[Symbol.iterator](), onReply, settle };
        this.step(() => {});
      });
    } finally {
      clearInterval(watchdog);
      this.signal?.removeEventListener('abort', abort);
    }
  }

  /** The replies, in the order of the tasks. */
  async map(tasks: readonly Task[]): Promise<(Reply | Lost)[]> {
    const replies = new Map<Task, Reply | Lost>();
    await this.run(tasks, (task, reply) => replies.set(task, reply), {
      largestBatch: Math.ceil(tasks.length / this.jobs),
    });
    return tasks.map((task) => replies.get(task) as Reply | Lost);
  }

  /** Always call it, also after a failure: the threads keep the process alive. */
  async close(): Promise<void> {
    await Promise.all([...this.threads].map(({ worker }) => worker.terminate()));
  }

  /** Handles one event, and then hands out tasks. */
  private step(handle: (work: Work<Task, Reply>) => void): void {
    const { work } = this;
    if (!work) return;
    try {
      handle(work);
      work.afterReplies?.();
      this.supply(work);
      if ([...this.threads].every(({ batches }) => batches.length === 0)) work.settle();
    } catch (thrown) {
      work.settle(thrown);
    }
  }

  private supply({ tasks, largestBatch = LARGEST_BATCH }: Work<Task, Reply>): void {
    const send = (thread?: Thread<Task>): boolean => {
      const size = Math.min(thread?.size ?? 1, largestBatch);
      const drawn = this.returned.splice(0, size);
      for (let next; drawn.length < size && !(next = tasks.next()).done;) drawn.push(next.value);
      if (drawn.length === 0) return false;
      const { worker, batches } = thread ?? this.startThread();
      batches.push({ serial: this.serial, tasks: drawn });
      worker.postMessage(batches.at(-1));
      this.serial += drawn.length;
      return true;
    };
    const live = [...this.threads].filter(({ end }) => !end);
    for (const thread of live) if (thread.batches.length === 0) send(thread);
    while (this.threads.size < this.jobs && send());
    // Where tasks are short a second batch waits at the worker, so that the worker never waits for this thread.
    for (const thread of live) if (thread.batches.length === 1 && thread.size > 1) send(thread);
  }

  private startThread(): Thread<Task> {
    const watch = new Float64Array(new SharedArrayBuffer(8 * WATCH.length)).fill(Infinity);
    const worker = new Worker(builtPath('workers/start.cjs'), {
      workerData: { name: this.name, setup: this.setup, watch },
      resourceLimits: { maxOldGenerationSizeMb: this.limits.megabytes + OWN_MEGABYTES },
    });
    const thread: Thread<Task> = { worker, watch, batches: [], size: 1 };
    this.threads.add(thread);
    worker.on('message', (answer: Answer<Reply>) => this.step((work) => this.receive(work, thread, answer)));
    worker.on('error', (thrown) => {
      const isMemory = errorCode(thrown) === 'ERR_WORKER_OUT_OF_MEMORY';
      thread.end ??= { message: isMemory ? overMemory(this.limits) : thrown.message };
    });
    // Node delivers all that the worker sent before this.
    worker.on('exit', () => {
      this.threads.delete(thread);
      this.step((work) => this.takeBackTasks(work, thread));
    });
    return thread;
  }

  private receive({ onReply }: Work<Task, Reply>, thread: Thread<Task>, answer: Answer<Reply>): void {
    if ('fatal' in answer) throw new LeadstoError(answer.fatal);
    const { replies, milliseconds } = answer;
    const { tasks } = thread.batches.shift() as Batch<Task>;
    this.returned = [...tasks.slice(replies.length), ...this.returned];
    // It grows by steps, so that the tasks of a short list are not all sent to one worker.
    const suited = Math.ceil((0.75 * BATCH_MILLISECONDS * replies.length) / milliseconds);
    thread.size = Math.min(suited, thread.size * 2, LARGEST_BATCH);
    replies.forEach((reply, i) => onReply(tasks[i], reply));
  }

  private takeBackTasks({ onReply }: Work<Task, Reply>, { batches, watch, end }: Thread<Task>): void {
    const { message = 'Its worker died.', serial } = end ?? {};
    if (watch[WATCH.serial] === Infinity) throw new Error(`A worker could not start: ${message}`);
    // A task may have ended just as its worker was stopped. The next one is not to blame.
    const culprit = serial ?? Math.max(watch[WATCH.serial], batches[0]?.serial);
    for (const batch of batches) {
      batch.tasks.forEach((task, i) =>
        batch.serial + i === culprit ? onReply(task, new Lost(message)) : this.returned.push(task),
      );
    }
  }

  private stopOverdue(): void {
    for (const thread of this.threads) {
      const serial = thread.watch[WATCH.serial];
      if (thread.end || Date.now() < thread.watch[WATCH.deadline] + GRACE_MILLISECONDS) continue;
      thread.end = { message: overTime(this.limits), serial };
      void thread.worker.terminate();
    }
  }
}
