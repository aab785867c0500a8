// What an experiment's measures and properties ask of a run, as far as their text tells.
import { error, LeadstoError, type Diagnostic, type Span } from '../core/diagnostic.js';
import { anyAtomOf, type Pattern } from '../core/pattern.js';
import { splitSignature } from '../core/term.js';
import type { SimulationOptions } from '../engine/options.js';
import { equal } from '../model/build.js';
import type { Measure } from '../model/experiment.js';
import type { Property } from '../model/property.js';
import { childrenOf, descendants, type Node } from '../model/walk.js';
import { outlineOf, signaturesIn } from '../ttl/outline.js';

/** A measure belongs to one run, so one that ranges over traces would silently see only its own. */
export function overTraces(measure: Measure): Diagnostic[] {
  if (!outlineOf(asProperty(measure)).namesTraces) return [];
  const message = `The measure ${measure.name} speaks of traces, but a measure sees only its own run.`;
  const suggestion = 'Measure the one run, and read summary.csv for all of them. A property may range over traces.';
  return [error('measure-over-traces', message, { span: measure.span, suggestion })];
}

export function failIfOverTraces(measure: Measure): Measure {
  const errors = overTraces(measure);
  if (errors.length > 0) throw new LeadstoError(errors);
  return measure;
}

const AS_PROPERTIES = new WeakMap<object, Property>();

/** A property that reads what the measure reads. */
function asProperty({ name, span, value }: Measure): Property {
  let property = AS_PROPERTIES.get(value);
  if (!property) {
    property = { name, span: span as Span, dialect: 'leadsto', parameters: [], formula: equal(value, value) };
    AS_PROPERTIES.set(value, property);
  }
  return property;
}

/** The states that the properties read, such as `mood/2`; nothing if a classic atom or an obeyed rule may read any. */
export function statesMentioned(properties: readonly Property[]): ReadonlySet<string> | undefined {
  if (properties.some((property) => property.dialect === 'classic' || outlineOf(property).hasRules)) return undefined;
  return new Set(properties.flatMap((property) => outlineOf(property).signatures));
}

export interface Outcomes {
  readonly measures: readonly Measure[];
  readonly properties: readonly Property[];
  readonly across: readonly Property[];
}

type Needs = Pick<SimulationOptions, 'only' | 'summarised'>;

let last: { readers: readonly Property[]; needs: Needs } | undefined;

/** What a run has to record for them. Without `only` that is everything. */
export function recordingFor({ measures, properties, across }: Outcomes): Needs {
  const readers = [...measures.map(asProperty), ...properties, ...across];
  if (last?.readers.length !== readers.length || last.readers.some((each, i) => each !== readers[i])) {
    const states = statesMentioned(readers);
    const patternOf = (state: string): Pattern => anyAtomOf(...splitSignature(state));
    const followed = [
      ...measures.flatMap(({ value }) => followedIn(value)),
      ...(statesMentioned([...properties, ...across]) ?? []),
    ];
    const summarised = new Set([...(states ?? [])].filter((state) => !followed.includes(state)));
    last = { readers, needs: states ? { only: [...states].map(patternOf), summarised } : {} };
  }
  return last.needs;
}

/** The states of which a measure needs more than an atom's first, highest, lowest and last value in the run. */
function followedIn(node: Node): string[] {
  if (node.kind === 'builtin' || node.kind === 'aggregate' || node.kind === 'fallback')
    return childrenOf(node).flatMap(followedIn);
  const isWhole = node.kind === 'statistic' && node.statistic !== 'mean' && !node.from && !node.to;
  const parts = isWhole && node.value.kind === 'value' ? node.value.atom.args : [node];
  return parts.flatMap((part) => signaturesIn([...descendants(part)]));
}
