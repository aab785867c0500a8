import { Worker } from 'node:worker_threads';
import { LeadstoError } from '../../core/diagnostic.js';
import { builtPath } from '../assets.js';
import { errorCode } from '../file-errors.js';
import { Interrupted } from '../interrupt.js';
import { overMemory, overTime, WATCH, type Message, type Reply, type Task, type WorkerSetup } from './protocol.js';

/** A worker is given about this much work ahead, so that it never waits for the main thread. */
const AHEAD_MILLISECONDS = 40;
const MOST_AHEAD = 64;
/** A worker that is this far past its deadline is stuck, rather than about to notice. */
const GRACE_MILLISECONDS = 300;
/** Room on a worker's heap for leadsto itself. */
const OWN_MEGABYTES = 32;

interface Seat {
  readonly worker: Worker;
  readonly watch: Float64Array;
  /** What the worker has been sent and has not answered. It is working on the first. */
  readonly tasks: Task[];
  isReady: boolean;
  /** How many tasks to keep it supplied with. */
  depth: number;
  lastReply: number;
  /** Why it is ending, and in which run if we stopped it. */
  end?: { readonly message: string; readonly run?: number };
}

interface Batch {
  readonly tasks: Iterator<Task>;
  readonly onReply: (task: Task, reply: Reply) => void;
  readonly settle: (failure?: unknown) => void;
}

/** Worker threads, started as they are needed. One that is stopped or dies costs its current task, and is replaced. */
export class Pool {
  private readonly seats = new Set<Seat>();
  /** Tasks that were waiting at a worker that is gone. */
  private readonly returned: Task[] = [];
  private batch?: Batch;

  constructor(
    private readonly setup: WorkerSetup,
    private readonly jobs: number,
  ) {}

  /** Tasks are drawn only as workers come free, so the iterator can heed the replies so far. */
  async run(tasks: Iterable<Task>, onReply: Batch['onReply']): Promise<void> {
    const watchdog = setInterval(() => this.stopOverdue(), 100);
    const interrupt = (): void => this.batch?.settle(new Interrupted());
    process.once('SIGINT', interrupt);
    try {
      await new Promise<void>((resolve, reject) => {
        const settle = (failure?: unknown): void => {
          this.batch = undefined;
          if (failure) reject(failure);
          else resolve();
        };
        this.batch = { tasks: tasks[Symbol.iterator](), onReply, settle };
        this.step(() => {});
      });
    } finally {
      clearInterval(watchdog);
      process.off('SIGINT', interrupt);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.seats].map(({ worker }) => worker.terminate()));
  }

  /** Handles one event, and then hands out work. */
  private step(handle: (batch: Batch) => void): void {
    const { batch } = this;
    if (!batch) return;
    try {
      handle(batch);
      this.supply(batch);
      if ([...this.seats].every(({ tasks }) => tasks.length === 0)) batch.settle();
    } catch (thrown) {
      batch.settle(thrown);
    }
  }

  private supply({ tasks }: Batch): void {
    const draw = (count: number): Task[] => {
      const drawn = this.returned.splice(0, count);
      for (let next; drawn.length < count && !(next = tasks.next()).done;) drawn.push(next.value);
      return drawn;
    };
    const send = (seat: Seat, drawn: Task[]): void => {
      if (drawn.length > 0) seat.worker.postMessage(drawn);
      seat.tasks.push(...drawn);
    };
    for (const seat of this.seats) {
      if (!seat.end && seat.tasks.length <= seat.depth / 2) send(seat, draw(seat.depth - seat.tasks.length));
    }
    for (let drawn; this.seats.size < this.jobs && (drawn = draw(1)).length > 0;) send(this.hire(), drawn);
  }

  private hire(): Seat {
    const watch = new Float64Array(new SharedArrayBuffer(8 * WATCH.length)).fill(Infinity);
    const worker = new Worker(builtPath('workers/run.cjs'), {
      workerData: { setup: this.setup, watch },
      resourceLimits: { maxOldGenerationSizeMb: this.setup.limits.megabytes + OWN_MEGABYTES },
    });
    const seat: Seat = { worker, watch, tasks: [], isReady: false, depth: 1, lastReply: 0 };
    this.seats.add(seat);
    worker.on('message', (message: Message) => this.step((batch) => this.receive(batch, seat, message)));
    worker.on('error', (thrown) => {
      const isMemory = errorCode(thrown) === 'ERR_WORKER_OUT_OF_MEMORY';
      seat.end ??= { message: isMemory ? overMemory(this.setup.limits) : thrown.message };
    });
    // Node delivers all that the worker sent before this.
    worker.on('exit', () => {
      this.seats.delete(seat);
      this.step((batch) => this.mourn(batch, seat));
    });
    return seat;
  }

  private receive({ onReply }: Batch, seat: Seat, message: Message): void {
    if (message.kind === 'fatal') throw new LeadstoError(message.diagnostics);
    const now = performance.now();
    if (message.kind !== 'ready') {
      // It grows slowly, so that the last runs of a short experiment are not all queued at one worker.
      const suited = Math.ceil(AHEAD_MILLISECONDS / (now - seat.lastReply));
      seat.depth = Math.min(suited, seat.depth + 1, MOST_AHEAD);
      onReply(seat.tasks.shift() as Task, message);
    }
    seat.isReady = true;
    seat.lastReply = now;
  }

  private mourn({ onReply }: Batch, { tasks, isReady, end = { message: 'Its worker died.' } }: Seat): void {
    if (!isReady) throw new Error(`A worker could not start: ${end.message}`);
    const [task] = tasks;
    // A run may have ended just as its worker was stopped. The next one is not to blame.
    const isGuilty = task && (end.run === undefined || (task.kind === 'run' && task.run.number === end.run));
    this.returned.push(...tasks.slice(isGuilty ? 1 : 0));
    if (isGuilty) onReply(task, { kind: 'lost', message: end.message });
  }

  private stopOverdue(): void {
    for (const seat of this.seats) {
      const run = seat.watch[WATCH.run];
      if (seat.end || Date.now() < seat.watch[WATCH.deadline] + GRACE_MILLISECONDS) continue;
      seat.end = { message: overTime(this.setup.limits), run };
      void seat.worker.terminate();
    }
  }
}
