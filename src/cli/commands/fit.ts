import type { Command } from 'commander';
import { fitFiles } from '../../library/fit.js';
import { fitOnWorkers } from '../../node/analysis/fit.js';
import { loadReporting, present } from '../analysis.js';
import { figureOptionsOf } from '../figure-flags.js';
import { withExamples } from '../flags.js';
import { fitOptionsOf, withFitFlags, type FitFlags } from './fit-flags.js';
import { printFit } from './fit-report.js';

export default function define(command: Command): void {
  command
    .description("estimate a model's parameters from data, and compare models")
    .argument('<models...>', 'a .leadsto, role-matrix .m or classic .lt file, or several to compare')
    .action(run);
  withExamples(withFitFlags(command), [
    'leadsto fit flu.leadsto --data flu.csv --free infection --free recovery -o fitted',
    'leadsto fit model.leadsto --data diary.csv --free ceiling --free rate --each rate --hold-out-after 20',
    'leadsto fit flu.leadsto --free infection --measure "top = peak of ill" --target top=298',
    'leadsto fit flu.leadsto --data flu.csv --free infection --free recovery --variant "fixed: recovery=0.5" --recover',
  ]);
}

async function run(paths: readonly string[], flags: FitFlags): Promise<void> {
  const [files, options] = [paths.map((path) => loadReporting(path, flags)), fitOptionsOf(flags)];
  await present(flags, {
    doing: 'Fitting',
    compute: (workers) => fitOnWorkers(files, { ...options, ...workers }),
    print: printFit,
    inputs: [...paths, ...(flags.data ?? []), ...(flags.input ?? [])],
    files: (result) => fitFiles(result, figureOptionsOf(flags)),
  });
}
