import type { Source } from '../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../core/limits.js';
import type { LoadOptions, Specification } from '../model/specification.js';
import { describeParameter } from './declare/parameters.js';
import { Program } from './declare/program.js';
import { readFiles, type Translators } from './files.js';
import { lowerAnalyses } from './lower/analysis.js';
import { lowerExperiments } from './lower/experiment.js';
import { Report } from './report.js';

/** Reads and checks a `.leadsto` file with all that it uses. It throws a LeadstoError that holds every error. */
export function loadLeadsto(source: Source, options: LoadOptions = {}, translators: Translators = {}): Specification {
  const report = new Report();
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const specification = report.attempt((): Specification => {
    const files = readFiles(source, options.read, translators, limits.nesting, report);
    const program = new Program(files, options, limits, report);
    return {
      sources: report.sources,
      parameters: program.parameters.all().map(describeParameter),
      models: [program.model],
      properties: program.properties.all().map(({ property }) => property),
      experiments: lowerExperiments(program),
      analyses: lowerAnalyses(program),
      warnings: report.warnings,
    };
  });
  report.throwIfAny();
  return specification!;
}
