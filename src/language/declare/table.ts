import type { Span } from '../../core/diagnostic.js';
import type { Report } from '../report.js';
import type { Word } from '../syntax/tree.js';

/** Declarations of one kind. Each is worked out when it is first needed, so their order does not matter. */
export class Table<Syntax extends Word, Value> {
  readonly declared = new Map<string, Syntax>();
  private readonly values = new Map<string, Value | undefined>();
  private readonly open: Syntax[] = [];

  constructor(
    private readonly noun: string,
    private readonly report: Report,
    private readonly workOut: (syntax: Syntax) => Value | undefined,
  ) {}

  declare(syntax: Syntax, key: string = syntax.name, suggestion?: string): void {
    this.report.mention?.(this.noun, syntax, 'declares');
    const first = this.declared.get(key);
    if (first) this.report.duplicate(`The ${this.noun} ${syntax.name}`, syntax.span, first.span, suggestion);
    else this.declared.set(key, syntax);
  }

  /** Nothing, if the declaration has an error, which is then reported. */
  get(key: string, usedAt?: Span): Value | undefined {
    if (this.values.has(key)) return this.values.get(key);
    const syntax = this.declared.get(key)!;
    if (this.open.includes(syntax)) {
      const cycle = [...this.open.slice(this.open.indexOf(syntax)), syntax].map(({ name }) => name);
      const message = `The ${this.noun} ${syntax.name} depends on itself: ${cycle.join(', which needs ')}.`;
      this.report.error('cycle', message, usedAt ?? syntax.span);
      return undefined;
    }
    this.open.push(syntax);
    try {
      this.values.set(
        key,
        this.report.attempt(() => this.workOut(syntax), syntax.span),
      );
    } finally {
      this.open.pop();
    }
    return this.values.get(key);
  }

  all(): Value[] {
    return [...this.declared.keys()].flatMap((key) => this.get(key) ?? []);
  }

  names(): string[] {
    return [...this.declared.values()].map(({ name }) => name);
  }
}
