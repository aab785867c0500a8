import type { Command } from 'commander';
import { LeadstoError, type Diagnostic } from '../../core/diagnostic.js';
import { lintSpecification } from '../../load/lint.js';
import { extensionOf, loadSpecification } from '../../load/specification.js';
import { traceFormatOf } from '../../load/traces.js';
import type { Settings } from '../../model/experiment.js';
import type { LoadOptions } from '../../model/specification.js';
import { loadFile, readSource, readUsedFile } from '../../node/files.js';
import { readTraceFile } from '../../node/traces.js';
import { EXIT } from '../exit.js';
import { limitsOf, withExamples, withLimits } from '../flags.js';
import { counted, paint, print, report } from '../output.js';
import { setOption } from '../term-flags.js';

interface LintFlags {
  readonly set?: Settings;
  readonly strict?: boolean;
}

export default function define(command: Command): void {
  command
    .description('find the errors and likely mistakes in files, without running them')
    .argument('<files...>', '.leadsto, .lt, .fm or .scream files, or traces')
    .addOption(setOption())
    .option('--strict', 'exit with 2 on warnings too')
    .action(lint);
  withLimits(command, ['nesting', 'fileSize', 'expansion']);
  withExamples(command, ['leadsto lint model.leadsto', 'leadsto lint --strict old.lt properties.fm']);
}

function lint(paths: readonly string[], flags: LintFlags): void {
  for (const path of paths) {
    const found = findingsIn(path, { settings: flags.set, limits: limitsOf(flags) });
    const errors = found.filter(({ severity }) => severity === 'error').length;
    const warnings = found.length - errors;
    report(found);
    const counts = [
      errors > 0 && paint('red', counted(errors, 'error')),
      warnings > 0 && paint('yellow', counted(warnings, 'warning')),
    ];
    print(`${path}: ${counts.filter(Boolean).join(', ') || paint('green', 'ok')}`);
    if (errors > 0 || (flags.strict && warnings > 0)) process.exitCode = EXIT.badInput;
  }
}

function findingsIn(path: string, options: LoadOptions): readonly Diagnostic[] {
  try {
    if (traceFormatOf(path)) return findingsInTrace(path, options);
    if (extensionOf(path) === '.scream') return findingsInScream(path, options);
    return lintSpecification(loadFile(path, options));
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return thrown.diagnostics;
    throw thrown;
  }
}

function findingsInTrace(path: string, { limits }: LoadOptions): Diagnostic[] {
  const found: Diagnostic[] = [];
  readTraceFile(path, { limits, onWarning: (warning) => found.push(warning) });
  return found;
}

/** A SCREAM file loads only as part of a model, so it is given the least one. */
function findingsInScream(path: string, options: LoadOptions): readonly Diagnostic[] {
  const { name } = readSource(path, options.limits);
  const model = { name: 'lint.leadsto', text: `sort Linted = agent\nuse ${JSON.stringify(name)} for Linted` };
  return loadSpecification(model, { ...options, read: (used) => readUsedFile(used, options.limits) }).warnings;
}
