import { groups } from 'd3';
import { formatTerm, type Term } from '../core/term.js';
import { counted } from '../core/text.js';
import { areObservations } from '../trace/queries.js';
import type { Trace } from '../trace/trace.js';

function formatSetting(value: Term | undefined): string {
  return value === undefined ? 'none' : formatTerm(value);
}

/** `rate = 0.3, mode = on` for each run, naming only the parameters in which the runs differ. */
export function differingSettings(traces: readonly Trace[]): string[] {
  const settings = traces.map((trace) => trace.data.parameters ?? {});
  const names = [...new Set(settings.flatMap(Object.keys))];
  // Parameters that are computed from others differ too, but say nothing new.
  const given = new Set(traces.flatMap((trace) => Object.keys(trace.data.replay?.settings ?? {})));
  const differing = names.filter((name) =>
    settings.some((each) => formatSetting(each[name]) !== formatSetting(settings[0][name])),
  );
  const telling = differing.some((name) => given.has(name)) ? differing.filter((name) => given.has(name)) : differing;
  return settings.map((each) => telling.map((name) => `${name} = ${formatSetting(each[name])}`).join(', '));
}

/** A name for each run, no two alike. */
export function runNames(traces: readonly Trace[]): string[] {
  const settings = differingSettings(traces);
  const names = traces.map((trace, i) => trace.name ?? (settings[i] || `run ${i + 1}`));
  return names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (${i + 1})`));
}

/**
 * The runs that are repeats of one condition: those with the same parameters, and the same name but for the repeat.
 * Runs of several experiments that have the same name and seed are one repeat.
 */
export function conditionsOf(traces: readonly Trace[]): { title: string; repeats: number[][] }[] {
  const simulated = traces.filter((trace) => !areObservations(trace));
  const differing = differingSettings(simulated);
  const settings = traces.map((trace) => differing[simulated.indexOf(trace)] ?? 'observed');
  const named = traces.map((trace) => /^(.*?)(?:, )?repeat \d+$/.exec(trace.name ?? '')?.[1]);
  const repeatOf = (run: number): string | number =>
    named[run] === undefined ? run : `${traces[run].name} ${traces[run].data.seed}`;
  return groups(traces.keys(), (run) => named[run] ?? settings[run]).map(([condition, runs]) => {
    const count = counted(runs.length, areObservations(traces[runs[0]]) ? 'trace' : 'run');
    const repeats = groups(runs, repeatOf).map(([, members]) => members);
    return { title: condition ? `${condition} (${count})` : `Mean of ${count}`, repeats };
  });
}
