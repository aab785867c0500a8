import { formatDiagnostic, type Diagnostic } from '../core/diagnostic.js';
import { overTraces } from '../experiment/outcomes.js';
import { lintSpecification } from '../load/lint.js';
import type { LoadedFile } from '../load/settings.js';
import { refusalsOf } from '../ttl/refusals.js';

/** The likely mistakes in a file, and the errors that show only when its rules and properties are compiled. */
export function lint(file: LoadedFile): Diagnostic[] {
  const measures = file.experiments.flatMap((experiment) => experiment.measures);
  const refusals = refusalsOf(
    file.properties,
    measures.map(({ value }) => value),
    file.options,
  );
  // A classic file keeps a fault with its property, so that the others can still be checked.
  const kept = new Map(
    file.properties.flatMap(({ errors = [] }) => errors.map((each) => [formatDiagnostic(each), each])),
  );
  return [...kept.values(), ...lintSpecification(file), ...refusals, ...measures.flatMap(overTraces)];
}
