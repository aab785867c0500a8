import type { Command } from 'commander';
import { counted } from '../../core/text.js';
import type { Settings } from '../../model/experiment.js';
import { lintFile } from '../../node/lint-file.js';
import { formatReading } from '../../trace/format-reading.js';
import type { Reading } from '../../trace/options.js';
import { EXIT } from '../exit.js';
import { limitsOf, withExamples, withLimits } from '../flags.js';
import { paint, print, report } from '../output.js';
import { setOption } from '../term-flags.js';
import { traceOptionsOf, withTraceReading } from '../trace-options.js';

interface LintFlags {
  readonly set?: Settings;
  readonly strict?: boolean;
}

export default function define(command: Command): void {
  command
    .description('find the errors and likely mistakes in files, without running them')
    .argument('<files...>', '.leadsto, .lt, .fm, .m or .scream files, or recorded data, to see how it is read')
    .addOption(setOption())
    .option('--strict', 'exit with 2 on warnings too')
    .action(lint);
  withLimits(withTraceReading(command), ['nesting', 'fileSize', 'expansion']);
  withExamples(command, [
    'leadsto lint model.leadsto',
    'leadsto lint --strict old.lt properties.fm',
    'leadsto lint diary.csv --read-as observations',
  ]);
}

function lint(paths: readonly string[], flags: LintFlags): void {
  for (const path of paths) {
    const accounts: string[] = [];
    const reading = { ...traceOptionsOf(flags), onReading: (each: Reading) => accounts.push(formatReading(each)) };
    const found = lintFile(path, { settings: flags.set, limits: limitsOf(flags), reading });
    const errors = found.filter(({ severity }) => severity === 'error').length;
    const warnings = found.length - errors;
    report(found);
    const counts = [
      errors > 0 && paint('red', counted(errors, 'error')),
      warnings > 0 && paint('yellow', counted(warnings, 'warning')),
    ];
    print(`${path}: ${counts.filter(Boolean).join(', ') || paint('green', 'ok')}`);
    for (const account of accounts) print(account.replace(/^/gm, '  '));
    if (errors > 0 || (flags.strict && warnings > 0)) process.exitCode = EXIT.badInput;
  }
}
