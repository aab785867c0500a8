import { sort } from 'd3';
import { diagnosticsOf, fail } from '../../src/core/diagnostic.js';
import type { Plan } from '../../src/experiment/plan.js';
import { explain, lint, load, simulateFamily, SimulationError, writeTraces } from '../../src/index.js';
import type {
  Diagnostic,
  Explanation,
  LoadedFile,
  Parameter,
  Pattern,
  Settings,
  Source,
  Trace,
} from '../../src/index.js';
import { hasProperties } from '../../src/library/check.js';
import { playableOf, type Playable } from '../../src/library/controls.js';
import { withSettings } from '../../src/library/load.js';
import { Playthrough } from '../../src/library/play.js';
import { planOf } from '../../src/library/study.js';
import { TraceBuilder } from '../../src/trace/builder.js';
import type { TraceData } from '../../src/trace/trace.js';
import { csvOf, type Stretch } from './csv.js';
import { inflate } from './inflate.js';
import { openFiles } from './open.js';
import { revive } from './revive.js';
import { verdictsOf, type Verdict } from './verdicts.js';
import { findNamed, type Played, type Run } from './workspace.js';

/** A project's texts as they now stand, its own file first, and the values to load them with. */
export interface Loading {
  readonly sources: readonly Source[];
  readonly settings?: Settings;
  readonly until?: number;
}

/** What a project declares. One with errors has only its problems. */
export interface Outline {
  readonly problems: readonly Diagnostic[];
  /** The names of the files that it has read, and of those that it asked for in vain. */
  readonly sources: readonly string[];
  readonly missing: readonly string[];
  readonly declares?: {
    readonly parameters: readonly Parameter[];
    /** The names of a classic family's runs; one without a name for a plain model; none for properties alone. */
    readonly members: readonly (string | undefined)[];
    readonly hasProperties: boolean;

    readonly plan?: Plan;
    readonly game?: Playable;
  };
}

export interface Outcome<Value> {
  readonly value?: Value;
  readonly problems: readonly Diagnostic[];
}

/** A run to check. Its settings are those of a file of properties, which its trace does not record. */
export interface CheckedRun {
  readonly key: string;
  readonly name: string;
  readonly alias?: string;
  readonly settings: Settings;
}

/** A project is loaded to be outlined, and again for each of its runs. */
const MOST_REMEMBERED = 16;
const files = new Map<string, LoadedFile>();
const traces = new Map<string, Trace>();

function fileOf({ sources, settings, until }: Loading, missing: string[] = []): LoadedFile {
  const key = JSON.stringify(sources);
  const read = (name: string): string | undefined => {
    const found = findNamed(sources, (source) => source.name, name);
    if (!found && !name.startsWith('std:')) missing.push(name);
    return found?.text;
  };
  const file = files.get(key) ?? load(sources[0], { read });
  files.set(key, file);
  if (files.size > MOST_REMEMBERED) files.delete([...files.keys()][0]);
  return withSettings(file, { settings, until });
}

/** The latest played run, which the next call most likely carries on. */
let game: { recipe: string; playthrough: Playthrough; warnings: Diagnostic[] } | undefined;

function play(loading: Loading, seed: number | undefined, { moves, now }: Played, problems: Diagnostic[]): Trace {
  const [file, recipe] = [fileOf(loading), JSON.stringify([loading, seed])];
  if (game?.recipe !== recipe) {
    const warnings: Diagnostic[] = [];
    game = {
      recipe,
      warnings,
      playthrough: new Playthrough(file, { seed, onWarning: (found) => warnings.push(found) }),
    };
  }
  // Before the first step there would be nothing to see, so that step is shown as it would be.
  const [{ start, step = 1 }] = file.models;
  const trace = game.playthrough.traceUntil(moves, Math.max(now, start + step));
  problems.push(...game.warnings);
  return trace;
}

function checkedTrace({ key, name, settings }: CheckedRun): Trace {
  const { parameters, replay } = traceOf(key).data;
  return traceOf(key).with({
    name,
    parameters: { ...parameters, ...settings },
    replay: replay && { ...replay, settings: { ...replay.settings, ...settings } },
  });
}

function joinedInputs({ data: { replay, start, end, resolution } }: Trace): Trace {
  const builder = new TraceBuilder();
  for (const input of replay?.inputs ?? [])
    for (const each of input.intervals()) builder.add(each.atom, each.start, each.end, each.truth);
  return builder.build({ start, end, resolution });
}

function traceOf(key: string): Trace {
  return (
    traces.get(key) ??
    fail('missing-file', `The run needs the recorded trace ${key}.`, { suggestion: 'Drop that file on the page.' })
  );
}

function attempt<Value>(work: (problems: Diagnostic[]) => Value): Outcome<Value> {
  const problems: Diagnostic[] = [];
  try {
    return { value: work(problems), problems };
  } catch (thrown) {
    return { problems: [...diagnosticsOf(thrown), ...problems] };
  }
}

export const jobs = {
  keep: (key: string, data?: TraceData): void => void (data && traces.set(key, revive(data))),
  forget: (keys: readonly string[]): void => keys.forEach((key) => traces.delete(key)),
  inflate,
  open: openFiles,

  outline(loading: Loading): Outline {
    const [sources, missing]: string[][] = [[], []];
    const { value: declares, problems } = attempt((found) => {
      const file = fileOf(loading, missing);
      sources.push(...file.sources.map(({ name }) => name));
      // The modeller's own parameters come before those of the files that the model uses.
      const parameters = sort(file.parameters, ({ span }) =>
        file.sources.findIndex(({ name }) => name === span?.source.name),
      );
      const models = file.models.filter(({ rules, facts }) => rules.length + facts.length > 0);
      const planned = attempt(() => planOf(file));
      found.push(...lint(file), ...planned.problems);
      return {
        parameters,
        members: models.map(({ runName }) => runName),
        hasProperties: hasProperties(file),
        plan: planned.value,
        game: playableOf(file),
      };
    });
    return { declares, problems, sources, missing };
  },

  /** A run that goes wrong gives its trace so far. */
  simulate(key: string, loading: Loading, { seed, only, member, inputs, played }: Run): Outcome<TraceData> {
    return attempt((problems) => {
      const file = fileOf(loading);
      const onWarning = (warning: Diagnostic): void => void problems.push(warning);
      // Outside a family, and where an edit has taken its member away, a trace's name picks nothing.
      const { runName } = file.models.find((model) => model.runName === member) ?? file.models[0] ?? {};
      try {
        const options = { seed, only, member: runName, inputs: inputs.map(traceOf), onWarning };
        traces.set(key, played ? play(loading, seed, played, problems) : simulateFamily(file, options)[0]);
      } catch (thrown) {
        if (!(thrown instanceof SimulationError) || thrown.traceSoFar.end <= thrown.traceSoFar.start) throw thrown;
        problems.unshift(...thrown.diagnostics);
        traces.set(key, thrown.traceSoFar);
      }
      return traceOf(key).data;
    });
  },

  check(loading: Loading, runs: readonly CheckedRun[]): Outcome<Verdict[]> {
    const aliases = runs.map(({ alias }) => alias);
    return attempt((problems) => verdictsOf(fileOf(loading), runs.map(checkedTrace), aliases, problems));
  },

  why: (key: string, atom: Pattern, time: number): Outcome<Explanation> =>
    attempt(() => explain(traceOf(key), atom, time)),

  /** The text of a trace's file, or of a file of what was fed to its run. */
  write(key: string, name: string, inputsOnly: boolean): string {
    const trace = traceOf(key);
    return writeTraces(name, inputsOnly ? joinedInputs(trace) : trace);
  },

  csv(runs: readonly { key: string; name: string; stretches: readonly Stretch[] }[]): string {
    return csvOf(runs.map(({ key, name, stretches }) => ({ trace: traceOf(key).with({ name }), stretches })));
  },
};

export type Jobs = typeof jobs;
