import { formatDiagnostic, type Diagnostic } from '../core/diagnostic.js';
import { checkModel } from '../engine/check-model.js';
import { lint } from '../language/lint.js';
import type { Specification } from '../model/specification.js';

/** All that can be said against a loaded file without running it. The runs of a family share their faults. */
export function lintSpecification(specification: Specification): Diagnostic[] {
  const found = [
    ...specification.warnings,
    ...specification.models.flatMap((model) => checkModel(model)),
    ...lint(specification),
  ];
  return [...new Map(found.map((diagnostic) => [formatDiagnostic(diagnostic), diagnostic])).values()];
}
