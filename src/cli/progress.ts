import { isTerminal } from './output.js';

export interface Progress {
  update(done: number, detail?: string): void;
  /** Takes the bar away. Call it before writing anything else to the terminal; the next update brings it back. */
  clear(): void;
}

/** Work that is over sooner than this shows no bar. */
const QUIET_MILLISECONDS = 400;

/** A bar on standard error, if that is a terminal. It is drawn by `update`, so it moves during synchronous work too. */
export async function startProgress(label: string, total: number): Promise<Progress> {
  if (!isTerminal('err') || process.env.TERM === 'dumb') return { update() {}, clear() {} };
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const bar = new SingleBar(
    {
      format: '{label} {bar} {percentage}%  {detail}  {eta_formatted} left',
      barsize: 24,
      clearOnComplete: true,
      // Cuts a long line short, where the default would switch the terminal's wrapping off until the bar stops.
      linewrap: true,
      etaBuffer: 50,
    },
    Presets.shades_classic,
  );
  const started = Date.now();
  let isShown = false;
  return {
    update(done, detail = '') {
      if (Date.now() - started < QUIET_MILLISECONDS) return;
      if (isShown) bar.update(done, { detail });
      else bar.start(total, done, { label, detail });
      isShown = true;
    },
    clear() {
      if (isShown) bar.stop();
      isShown = false;
    },
  };
}
