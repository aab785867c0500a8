import { fstatSync, statSync, writeSync } from 'node:fs';
import { formatDiagnostic, type Diagnostic } from '../core/diagnostic.js';
import { errorCode, failToWrite } from '../node/file-errors.js';

/** Results go to `out`; diagnostics and progress to `err`. */
export type Channel = 'out' | 'err';

const DESCRIPTORS = { out: 1, err: 2 };
const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const terminals: Partial<Record<Channel, boolean>> = {};
const closed = new Set<Channel>();

function streamOf(channel: Channel): NodeJS.WriteStream {
  return channel === 'out' ? process.stdout : process.stderr;
}

/** A terminal is a device other than the null one. */
function isDevice(channel: Channel): boolean {
  const stats = fstatSync(DESCRIPTORS[channel]);
  if (!stats.isCharacterDevice()) return false;
  return process.platform === 'win32' || stats.rdev !== statSync('/dev/null', { throwIfNoEntry: false })?.rdev;
}

export function isTerminal(channel: Channel): boolean {
  // Node takes milliseconds to set up a stream, so a pipe or a file is told apart without one.
  return (terminals[channel] ??= isDevice(channel) && !!streamOf(channel).isTTY);
}

/** The width of the terminal, if standard output is one. */
export function terminalWidth(): number | undefined {
  return (isTerminal('out') && process.stdout.columns) || undefined;
}

export function paint(style: keyof typeof STYLES, text: string, channel: Channel = 'out'): string {
  const hasColour = !process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal(channel);
  return hasColour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/** Writes at once. When the reader has gone, as `head` does, the text is dropped and the command goes on. */
export function write(channel: Channel, text: string): void {
  if (isTerminal(channel)) return void streamOf(channel).write(text);
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length && !closed.has(channel);) {
    try {
      done += writeSync(DESCRIPTORS[channel], bytes, done);
    } catch (thrown) {
      const code = errorCode(thrown);
      if (code === 'EAGAIN') {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
        continue;
      }
      closed.add(channel);
      if (channel === 'out' && !['EPIPE', 'EOF', 'ECONNRESET'].includes(code)) failToWrite('standard output', thrown);
    }
  }
}

/** A line of results. */
export function print(line = ''): void {
  write('out', `${line}\n`);
}

/** A line about the work, rather than a result of it. */
export function inform(line: string): void {
  write('err', `${line}\n`);
}

export function report(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    const colour = diagnostic.severity === 'error' ? 'red' : 'yellow';
    const text = formatDiagnostic(diagnostic)
      .replace(`${diagnostic.severity}:`, (label) => paint(colour, label, 'err'))
      .replace(/(?<=^ +\| +)\^+$/gm, (marks) => paint(colour, marks, 'err'))
      .replace(/(?<=^ {2})(help|note):/gm, (label) => paint('cyan', label, 'err'));
    inform(text.includes('\n') ? `${text}\n` : text);
  }
}

export { counted } from '../core/text.js';
