import { inform, isTerminal } from './output.js';

export interface Progress {
  update(done: number, detail?: string): void;
  /** Takes the bar away. Call it before writing anything else to the terminal; the next update brings it back. */
  clear(): void;
}

/** Work that is over sooner than this shows no bar. */
const QUIET_MILLISECONDS = 400;

/** Where there is no terminal, long work writes a line after this long, and then after twice as long each time. */
const FIRST_LINE_MILLISECONDS = 10_000;

/** A bar on standard error, if that is a terminal. It is drawn by `update`, so it moves during synchronous work too. */
export async function startProgress(label: string, total: number): Promise<Progress> {
  if (!isTerminal('err') || process.env.TERM === 'dumb') return progressInLines(label, total);
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const bar = new SingleBar(
    {
      format: '{label} {bar} {percentage}%  {detail}  {left}',
      barsize: 24,
      clearOnComplete: true,
      // Cuts a long line short, where the default would switch the terminal's wrapping off until the bar stops.
      linewrap: true,
    },
    Presets.shades_classic,
  );
  const started = Date.now();
  const timeLeft = estimator(total);
  let isShown = false;
  return {
    update(done, detail = '') {
      const left = timeLeft(done);
      if (Date.now() - started < QUIET_MILLISECONDS) return;
      if (isShown) bar.update(done, { detail, left });
      else bar.start(total, done, { label, detail, left });
      isShown = true;
    },
    clear() {
      if (isShown) bar.stop();
      isShown = false;
    },
  };
}

function progressInLines(label: string, total: number): Progress {
  const started = Date.now();
  const timeLeft = estimator(total);
  let due = FIRST_LINE_MILLISECONDS;
  return {
    update(done, detail) {
      const left = timeLeft(done);
      if (Date.now() - started < due) return;
      due = 2 * (Date.now() - started);
      inform(`${label}: ${[`${Math.floor((100 * done) / total)}%`, detail, left].filter(Boolean).join(', ')}`);
    },
    clear() {},
  };
}

/** `2 min left`, at the pace since the first call. It is empty until there is a pace, and counts down between steps. */
function estimator(total: number): (done: number) => string {
  let first: { done: number; time: number } | undefined;
  let [last, end] = [0, 0];
  return (done) => {
    const time = Date.now();
    first ??= { done, time };
    if (done > Math.max(last, first.done)) end = time + ((time - first.time) * (total - done)) / (done - first.done);
    last = done;
    const seconds = Math.ceil((end - time) / 1000);
    if (seconds <= 0) return '';
    if (seconds < 100) return `${seconds} s left`;
    if (seconds > 360_000) return `${Math.round(seconds / 86_400).toLocaleString('en')} days left`;
    return seconds < 6000 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
  };
}
