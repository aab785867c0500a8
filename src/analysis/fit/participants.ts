import { group, groups, max } from 'd3';
import { fail, LeadstoError, warning } from '../../core/diagnostic.js';
import { parseAtom } from '../../core/parse-term.js';
import { nameOf } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import { listed } from '../../core/text.js';
import type { Settings } from '../../model/experiment.js';
import type { Table } from '../../trace/table.js';
import type { Trace } from '../../trace/trace.js';
import { readNamed, type Prepared } from '../prepare.js';
import { StateMatcher, type Series } from './observations.js';
import type { FitOptions } from './options.js';

export interface Participant {
  /** The only one need have no name. */
  readonly name?: string;
  readonly series: readonly Series[];
  readonly inputs: readonly Trace[];
  /** From the data's columns of parameters. */
  readonly settings: Settings;
}

/** Timestamps are counted in seconds unless the user says otherwise, which is surely wrong this far past the model's end. */
const FAR_BEYOND = 100;

const fileOf = (trace: Trace): string | undefined => trace.data.tables[0]?.origin?.file;

function readObservations(given: Trace | string, file: Prepared['file'], options: FitOptions): readonly Trace[] {
  const wanted = Object.keys(options.chances ?? {});
  try {
    return readNamed(given, file, options, { ...options.reading, readAs: 'observations', wanted });
  } catch (thrown) {
    if (!(thrown instanceof LeadstoError)) throw thrown;
    const suggestion =
      'If a column tells participants or repeated measurements apart, give it the role trace, as in --column replicate=trace.';
    throw new LeadstoError(
      thrown.diagnostics.map((found) =>
        found.code === 'contradiction' ? { ...found, suggestion: found.suggestion ?? suggestion } : found,
      ),
    );
  }
}

/** Traces with one name are one participant. Several files whose traces have no names are a participant each. */
export function readData({ file }: Pick<Prepared, 'file'>, options: FitOptions): Trace[] {
  const { data = [], reading } = options;
  const traces = data.flatMap((given, i) => {
    const stem = typeof given === 'string' ? given.replace(/^.*[/\\]|\.\w+$/g, '') : `participant${i + 1}`;
    const isTaken =
      data.filter((other) => typeof other === 'string' && other.replace(/^.*[/\\]|\.\w+$/g, '') === stem).length > 1;
    const all = readObservations(given, file, options);
    return all.map((trace) =>
      data.length > 1 && trace.name === undefined ? trace.with({ name: isTaken ? String(given) : stem }) : trace,
    );
  });
  const [{ start, end }] = file.models;
  const late = traces.find(
    (trace) => trace.data.calendar?.unit === 1 && trace.end > start + FAR_BEYOND * (end - start),
  );
  if (late && options.until === undefined && reading?.timeUnit === undefined) {
    fail(
      'time-unit',
      `The data's timestamps span ${Math.round(late.end)} seconds, and the model's time ends at ${end}.`,
      {
        suggestion: "Say what the model's time counts, as in --time-unit days.",
      },
    );
  }
  warnOfStrayNames([...new Set(traces.flatMap(({ name }) => name ?? []))], options);
  return traces;
}

/** A slip in a name, or a spreadsheet's row of totals, would pass for one more participant. */
function warnOfStrayNames(names: readonly string[], { onWarning }: FitOptions): void {
  const plain = (name: string): string =>
    name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s|\.$/g, '');
  for (const [key, alike] of groups(names, plain)) {
    if (alike.length > 1) {
      const message = `${listed(alike.map((name) => `"${name}"`))} count as different participants.`;
      onWarning?.(warning('similar-names', message, { suggestion: 'If they are one, spell the name alike.' }));
    } else if (names.length > 1 && /^(totals?|sum|mean|average)$/.test(key)) {
      const suggestion = 'If that row sums up the others, remove it.';
      onWarning?.(warning('summary-row', `"${alike[0]}" counts as a participant.`, { suggestion }));
    }
  }
}

export function participantsOf(
  data: readonly Trace[],
  prepared: Prepared,
  options: FitOptions,
): { participants: Participant[]; until?: Time } {
  const { file, free } = prepared;
  const [model] = file.models;
  const matcher = new StateMatcher(model, options.chances);
  const byName = groups(data, ({ name }) => name).map(([name, traces]) => ({
    name,
    traces,
    series: traces.flatMap((trace) => matcher.seriesOf(trace)),
  }));
  if (data.length === 0 && options.observe)
    byName.push({ name: undefined, traces: [], series: plannedSeries(matcher, options) });
  if (byName.length === 0) return { participants: [] };
  const observed = byName.filter(({ series }) => series.length > 0);
  matcher.reportUnmatched(observed.length > 0, options.onWarning);
  const last = max(observed, ({ series }) => max(series, ({ times }) => times.at(-1))) as number;
  const until = Number((Math.max(last, model.start) + (model.step ?? 1)).toPrecision(15));
  const inputsOf = inputFinder(
    prepared.inputs,
    observed.map(({ name }) => name),
    data,
    matcher,
  );
  const isSettable = (name: string): boolean =>
    file.parameters.some((each) => each.name === name) && !free.some((each) => each.name === name);
  const participants = observed.map(({ name, traces, series }): Participant => {
    const given = inputsOf(name);
    const isFed = (table: Table): boolean => given.some((input) => input.table(table.name, table.arity));
    const recorded = traces.flatMap(({ data: { parameters = {}, seed } }) =>
      seed === undefined ? Object.entries(parameters) : [],
    );
    return {
      name,
      series,
      inputs: [...given, ...traces.flatMap((trace) => matcher.inputOf(trace, until, isFed))],
      settings: Object.fromEntries(recorded.filter(([parameter]) => isSettable(parameter))),
    };
  });
  return { participants, until };
}

/** An input file with a trace for each participant gives each their own. Any other goes to all. */
function inputFinder(
  inputs: readonly Trace[],
  names: readonly (string | undefined)[],
  data: readonly Trace[],
  matcher: StateMatcher,
): (name: string | undefined) => Trace[] {
  const dataFiles = new Set(data.flatMap((trace) => fileOf(trace) ?? []));
  // A file that is both data and input must not feed the model what it is to explain.
  const fed = inputs.map((input) =>
    dataFiles.has(fileOf(input) ?? '')
      ? input.with({ tables: input.data.tables.filter((table) => matcher.isInput(table)) })
      : input,
  );
  const files = [...group(fed, (input, i) => fileOf(inputs[i]) ?? (names.includes(input.name) ? '' : i))];
  return (name) =>
    files.flatMap(([file, traces]) => {
      const own = traces.filter((trace) => trace.name === name);
      if (own.length > 0 || traces.every((trace) => trace.name === undefined)) return own.length > 0 ? own : traces;
      if (traces.length === 1 && !names.includes(traces[0].name)) return traces;
      return fail(
        'no-input',
        `The input ${file} has no trace for ${name ?? 'data that name no participant'}.`.replace('  ', ' '),
        {
          suggestion: `It has ${listed(traces.map((trace) => trace.name ?? 'one without a name'))}.`,
        },
      );
    });
}

/** The observations that a recovery without data makes. Their values are yet to be simulated. */
function plannedSeries(matcher: StateMatcher, { observe = [], times = [] }: FitOptions): Series[] {
  if (times.length === 0) fail('bad-design', 'Say when the states are observed, as in --times 1:14:1.');
  const ordered = times.toSorted((a, b) => a - b);
  return observe.flatMap((text) => {
    const atom = parseAtom(text);
    const probe = matcher.probeFor(atom);
    if (!probe) matcher.unmatched.add(nameOf(atom));
    return probe ? [{ ...probe, state: nameOf(atom), times: ordered, values: ordered.map(() => 0) }] : [];
  });
}
