import type { Command } from 'commander';
import { fail, positionOf } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { formatExplanation } from '../../explain/format.js';
import { explain, parseQuestion, USUAL_LINES, type Explanation } from '../../library/explain.js';
import { readOrRun } from '../../node/model-traces.js';
import { distinctNames } from '../../trace/queries.js';
import type { Trace } from '../../trace/trace.js';
import { limitsOf, parseCount, parseNumber, withExamples, withLimits } from '../flags.js';
import { inform, print, terminalWidth } from '../output.js';
import { asArgument } from '../term-flags.js';

interface WhyFlags {
  readonly at: number;
  readonly lines: number;
  readonly trace?: string;
  readonly json?: boolean;
}

export default function define(command: Command): void {
  command
    .description('explain why an atom holds at a time, or why it does not')
    .argument('<trace>', 'a .jsonl trace, or role matrices in a .m file')
    .argument('<atom>', 'an atom; _ matches anything, and a value may be left out', asArgument(checkQuestion))
    .requiredOption('--at <time>', 'the time to ask about', parseNumber)
    .option('--lines <count>', 'about how many lines to give', parseCount, USUAL_LINES)
    .option('--trace <name>', 'which run, where the file holds several')
    .option('--json', 'print the answer as a JSON tree')
    .action(why);
  withLimits(command);
  withExamples(command, [
    'leadsto why trace.jsonl "mood(bo)" --at 12',
    'leadsto why full_on.jsonl "performs(red, chaff)" --at 100 --lines 80',
  ]);
}

/** A slip is refused before the trace is read. */
function checkQuestion(text: string): string {
  parseQuestion(text);
  return text;
}

function why(path: string, atom: string, flags: WhyFlags): void {
  const limits = limitsOf(flags);
  const trace = chooseRun(readOrRun(path, { limits }), path, flags.trace);
  const answer = explain(trace, atom, flags.at, { ...flags, limits });
  if (flags.json) return print(JSON.stringify(asData(answer), undefined, 2));
  print(formatExplanation(answer, { width: terminalWidth() }));
  if (isTruncated(answer))
    inform('Lines that end in ... have more behind them: ask about their atoms, or raise --lines.');
}

function chooseRun(traces: readonly Trace[], file: string, name: string | undefined): Trace {
  if (name === undefined && traces.length === 1) return traces[0];
  const names = distinctNames(traces);
  const chosen = traces[names.indexOf(name?.replace(/,\s+/g, ',') ?? '')];
  const suggestion = (name && didYouMean(name, names)) || `Choose with --trace, from ${names.slice(0, 10).join(', ')}.`;
  const message = name === undefined ? `the file holds ${traces.length} runs` : `the file holds no run named ${name}`;
  return chosen ?? fail('which-run', message, { file, suggestion });
}

function asData({ span, children, ...line }: Explanation): object {
  return {
    ...line,
    ...(span && { file: span.source.name, line: positionOf(span).line }),
    children: children.map(asData),
  };
}

function isTruncated({ truncated, children }: Explanation): boolean {
  return truncated === true || children.some(isTruncated);
}
