import type { Diagnostic, Span } from '../core/diagnostic.js';
import type { Formula, Variable } from './formula.js';

export interface Property {
  readonly name: string;
  readonly span: Span;
  /** Only properties without parameters are checked; the others serve as parts. */
  readonly parameters: readonly Variable[];
  readonly formula: Formula;
  /** Classic properties quantify over numbered intervals, and are checked once on the whole set of traces. */
  readonly dialect: 'leadsto' | 'classic';
  /** The properties that together should imply it, and where the file says so. A nameless one is named by its text. */
  readonly children?: readonly Property[];
  readonly relationSpan?: Span;
  /** What is wrong with an unfinished classic property. It is reported, and the others are still checked. */
  readonly errors?: readonly Diagnostic[];
}
