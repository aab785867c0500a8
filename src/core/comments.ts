import type { Span } from './diagnostic.js';

/**
 * What the author says of the declaration at a span, without the marks: the comment lines that stand right above its
 * first line, and the comment at the end of that line. A blank line ends a comment. Classic files have the mark `%`.
 */
export function commentOn({ source: { text }, from }: Span, mark: '#' | '%' = '#'): string {
  const startOfLine = (at: number): number => (at > 0 ? text.lastIndexOf('\n', at - 1) + 1 : 0);
  const lines: string[] = [];
  for (let end = startOfLine(from); end > 0; end = startOfLine(end - 1)) {
    const line = text.slice(startOfLine(end - 1), end).trim();
    if (!line.startsWith(mark)) break;
    lines.unshift(line);
  }
  const end = text.indexOf('\n', from);
  // A prime, as in t', opens no quote.
  const pieces = text.slice(startOfLine(from), end < 0 ? undefined : end).match(QUOTE_OR_COMMENT[mark]);
  if (pieces?.at(-1)?.startsWith(mark)) lines.push(pieces.at(-1)!);
  return lines
    .map((line) => line.replace(/^([#%])\1* ?/, '').trimEnd())
    .join('\n')
    .trim();
}

const QUOTE_OR_COMMENT = {
  '#': /(?<![\w'\u0080-\uffff])'(?:[^'\\]|\\.)*'|"[^"]*"|‘[^’]*’|“[^”]*”|#.*/g,
  '%': /'(?:[^'\\]|\\.)*'|"[^"]*"|%.*/g,
};
