import { InvalidArgumentError, Option, type Command } from 'commander';
import { fail, LeadstoError } from '../../core/diagnostic.js';
import { USUAL_RUNS } from '../../library/page-data.js';
import { gatherFiles, type Gathered } from '../../node/view-files.js';
import { viewerPage } from '../../node/view-page.js';
import { openBrowser, serveViewer } from '../../node/view-server.js';
import { checkOutput, writeWhole } from '../../node/write.js';
import { parseCount, withExamples, withLimits } from '../flags.js';
import { inform, print, report } from '../output.js';
import { traceOptionsOf, withTraceReading } from '../trace-options.js';

interface ViewFlags {
  readonly output?: string;
  readonly port?: number;
  readonly browser: boolean;
  readonly runs: number;
}

const HIGHEST_PORT = 65_535;

export default function define(command: Command): void {
  command
    .description('explore models, traces or an experiment in the browser')
    .argument('[file...]', "models, properties, traces or an experiment's folder")
    .option('-o, --output <file>', 'write one .html page that works offline, rather than serve it')
    .addOption(
      new Option('--port <n>', 'serve on this port (default: a free one)').argParser(parsePort).conflicts('output'),
    )
    .option('--no-browser', 'only print the address')
    .option('--runs <n>', "the most traces to take from an experiment's folder", parseCount, USUAL_RUNS)
    .action(view);
  withLimits(withTraceReading(command), ['fileSize']);
  withExamples(command, [
    'leadsto view model.leadsto',
    'leadsto view properties.leadsto calm.jsonl recorded.csv -o page.html',
    'leadsto view results',
  ]);
}

function parsePort(text: string): number {
  const port = parseCount(text);
  if (port > HIGHEST_PORT) throw new InvalidArgumentError(`It must be at most ${HIGHEST_PORT}.`);
  return port;
}

async function view(paths: string[], flags: ViewFlags): Promise<void> {
  const { output } = flags;
  if (output !== undefined && !/\.html?$/i.test(output)) {
    fail('unknown-format', `${output} is not named as a page.`, {
      suggestion: 'End the name in .html. For a figure, use leadsto plot.',
    });
  }
  if (output !== undefined) checkOutput(output, paths);
  const gather = (wanted?: readonly string[]): Gathered =>
    gatherFiles(paths, { ...traceOptionsOf(flags), runs: flags.runs, wanted });
  const first = gather(output === undefined ? [] : undefined);
  // A model with errors is served all the same, to be put right in the page or in an editor beside it.
  const errors = [...first.fileErrors, ...(output === undefined ? [] : first.modelErrors)];
  if (errors.length > 0) throw new LeadstoError(errors);
  report(first.modelErrors);
  first.data.notes.forEach(inform);
  if (output !== undefined) {
    writeWhole(output, viewerPage(first.data));
    return inform(`Wrote ${output}.`);
  }
  const address = await serveViewer(first, gather, flags.port ?? 0);
  print(address);
  inform('The page follows the files as they change. Press Ctrl-C to stop.');
  process.once('SIGINT', () => process.exit());
  if (flags.browser)
    openBrowser(address, () => inform('No browser could be started. Open the address above in yours.'));
}
