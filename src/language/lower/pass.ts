import type { Diagnostic, Span } from '../../core/diagnostic.js';
import { raiseLimit, type Limits } from '../../core/limits.js';
import type { Sort } from '../../model/formula.js';
import { Reporter, type Report } from '../report.js';

/** One reading of one declaration. */
export class Pass extends Reporter {
  readonly diagnostics: Diagnostic[] = [];
  /** The sort of each variable, under its binder or, for a free one, its name. */
  inferred?: Map<unknown, Sort>;
  readsStates = false;
  /** Counts the parts, with functions and named properties written out. */
  size = 0;

  constructor(
    private readonly namespace: { readonly report: Report; readonly limits: Limits },
    readonly earlier?: ReadonlyMap<unknown, Sort>,
  ) {
    super();
  }

  add(diagnostic: Diagnostic): void {
    if (diagnostic.severity === 'error') this.faults++;
    this.diagnostics.push(diagnostic);
  }

  excuses(name: string): boolean {
    return this.namespace.report.excuses(name);
  }

  /** Counts a function or a property that is used. Each may use the last one twice, so the total can explode. */
  grow(size: number, span: Span): boolean {
    const fitted = this.size <= this.namespace.limits.expansion;
    this.size += size;
    if (this.size <= this.namespace.limits.expansion) return true;
    if (fitted)
      this.error('limit', 'This is too large once what it uses is written out.', span, raiseLimit('expansion'));
    return false;
  }
}
