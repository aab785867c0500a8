// What an experiment's measures and properties ask of a run, as far as their text tells.
import { error, LeadstoError, type Diagnostic, type Span } from '../core/diagnostic.js';
import { anyAtomOf, type Pattern } from '../core/pattern.js';
import { equal } from '../model/build.js';
import type { Measure } from '../model/experiment.js';
import type { Property } from '../model/property.js';
import { outlineOf } from '../ttl/outline.js';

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

let last: { readers: readonly Property[]; patterns: Pattern[] | undefined } | undefined;

/** What a run has to record for them; nothing if that is everything. The same outcomes give the same list. */
export function patternsRead({ measures, properties, across }: Outcomes): Pattern[] | undefined {
  const readers = [...measures.map(asProperty), ...properties, ...across];
  if (last?.readers.length !== readers.length || last.readers.some((each, i) => each !== readers[i])) {
    const states = statesMentioned(readers);
    const patternOf = (state: string): Pattern =>
      anyAtomOf(state.slice(0, state.lastIndexOf('/')), Number(state.slice(state.lastIndexOf('/') + 1)));
    last = { readers, patterns: states && [...states].map(patternOf) };
  }
  return last.patterns;
}
