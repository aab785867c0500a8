import type { Report } from '../report.js';
import type { FileSyntax, TimeSyntax } from '../syntax/declarations.js';
import type { Node } from '../syntax/tree.js';
import { Table } from './table.js';

type Setting = 'start' | 'end' | 'step' | 'lambda';

const DEFAULTS = { start: 0, end: 100, step: 1, lambda: undefined };

/** The settings of `time` and `lambda`. Each comes from the last file that gives it, which is the using one. */
export class Clock {
  readonly span: Node['span'] | undefined;
  private readonly table: Table<{ name: Setting; span: Node['span']; node: Node }, number>;

  constructor(
    files: readonly FileSyntax[],
    private readonly report: Report,
    private readonly numberOf: (node: Node) => number | undefined,
  ) {
    this.table = new Table('setting', report, ({ name, node }) => this.workOut(name, node));
    const lines = files.flatMap(({ times }) => times.slice(0, 1));
    this.span = (lines.findLast(({ step }) => step) ?? lines.at(-1))?.span;
    for (const { times, lambdas } of files) {
      for (const [what, all] of [
        ['The time', times],
        ['Lambda', lambdas],
      ] as const) {
        for (const again of all.slice(1)) report.duplicate(what, again.span, all[0].span);
      }
      const { start, end, step }: Partial<TimeSyntax> = times[0] ?? {};
      for (const [name, node] of Object.entries({ start, end, step, lambda: lambdas.at(0) })) {
        if (node) this.table.declared.set(name, { name: name as Setting, span: node.span, node });
      }
    }
  }

  has(name: Setting): boolean {
    return this.table.declared.has(name);
  }

  get<Name extends Setting>(name: Name): number | (typeof DEFAULTS)[Name] {
    return (this.has(name) ? this.table.get(name) : undefined) ?? DEFAULTS[name];
  }

  private workOut(name: Setting, node: Node): number | undefined {
    const value = this.numberOf(node);
    const fault = value === undefined ? undefined : this.faultOf(name, value);
    if (fault) this.report.error('bad-time', fault, node.span);
    return fault ? undefined : value;
  }

  private faultOf(name: Setting, value: number): string | false {
    if (name === 'step') return value <= 0 && `The step must be above 0, but it is ${value}.`;
    if (name === 'lambda') return (value < 0 || value > 1) && `Lambda is from 0 to 1, but this is ${value}.`;
    if (name === 'start') return false;
    const start = this.get('start');
    return value <= start && `The end (${value}) must come after the start (${start}).`;
  }
}
