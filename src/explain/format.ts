import { placeOf } from '../core/diagnostic.js';
import { wrapWords } from '../core/text.js';
import type { Explanation } from './explanation.js';

export interface ExplanationFormat {
  /** Longer lines are wrapped. */
  readonly width?: number;
}

const NARROWEST = 50;

/** An explanation as an indented tree. */
export function formatExplanation(explanation: Explanation, { width = Infinity }: ExplanationFormat = {}): string {
  const lines: string[] = [];
  const add = ({ text, span, truncated, children }: Explanation, first: string, rest: string): void => {
    const whole = `${text}${span ? ` [${placeOf(span)}]` : ''}${truncated ? ' ...' : ''}`;
    const hanging = `${rest}${children.length > 0 ? '│ ' : '  '}`;
    wrapWords(whole, Math.max(NARROWEST, width - hanging.length)).forEach((line, i) =>
      lines.push((i ? hanging : first) + line),
    );
    children.forEach((child, i) => {
      const isLast = i === children.length - 1;
      add(child, `${rest}${isLast ? '└ ' : '├ '}`, `${rest}${isLast ? '  ' : '│ '}`);
    });
  };
  add(explanation, '', '');
  return lines.join('\n');
}
