import { VALUE, type Hints, type TimePanelHint } from '../../core/hints.js';
import { WILDCARD, type Pattern } from '../../core/pattern.js';
import { formatTerm } from '../../core/term.js';
import { descendants, is, isName, isTyped, termOf, type Node } from '../syntax/node.js';
import type { Scope } from './context.js';
import { atomPattern, lowerPattern, typedAsWildcard } from './patterns.js';

const ORDERS: ReadonlyMap<string, Hints['order']> = new Map([
  ['sort_atoms_global', 'name'],
  ['sort_atoms_time', 'time'],
  ['sort_atoms_time_global', 'time'],
  ['sort_atoms_time_abc_global', 'time'],
]);

/** Gathers display directives. They never affect a run, so one that is not understood only gets a warning. */
export class Display {
  /** By the name of the view, which is empty for `_`. */
  private readonly shown = new Map<string, Pattern[]>();
  private readonly hidden: Pattern[] = [];
  private readonly curves: TimePanelHint[] = [];
  private order: Hints['order'];

  constructor(private readonly scope: Scope) {}

  /** `display(View, Directive)` */
  addDirective(statement: Node): void {
    const { scope } = this;
    if (statement.args.length !== 2) return this.ignore(statement);
    const [view, directive] = statement.args.map((arg) => scope.resolve(arg));
    if (is(directive, 'show_atoms', 1)) {
      const name = view.kind === 'wildcard' ? '' : textOf(view);
      this.shown.set(name, [...(this.shown.get(name) ?? []), ...this.patterns(directive.args[0])]);
    } else if (is(directive, 'no_show_atoms', 1)) this.hidden.push(...this.patterns(directive.args[0]));
    else if (isName(directive) && ORDERS.has(directive.name)) this.order = ORDERS.get(directive.name);
    else this.ignore(directive);
  }

  /** `display_number_range(Atom, X, Title, Label)` */
  addGraph(statement: Node): void {
    if (statement.args.length !== 4) return this.ignore(statement);
    const [atom, number, title, label] = statement.args;
    const bare = (node: Node): Node => (isTyped(node) ? node.args[0] : node);
    const isValue = (node: Node): boolean =>
      bare(node).kind === bare(number).kind && bare(node).name === bare(number).name;
    if (bare(number).kind === 'number' || !descendants(atom).slice(1).some(isValue)) return this.ignore(statement);
    const pattern = lowerPattern(atom, this.scope, (node) => (isValue(node) ? VALUE : typedAsWildcard(node)));
    this.curves.push({
      kind: 'curves',
      title: textOf(title).trim() || undefined,
      axisLabel: textOf(label).trim() || undefined,
      patterns: [pattern],
    });
  }

  hints(): Hints {
    const { hidden, order, curves } = this;
    const timelines = [...this.shown].map(([title, patterns]): TimePanelHint => ({
      kind: 'timeline',
      ...(title && { title }),
      patterns,
    }));
    if (timelines.length === 0 && curves.length > 0) timelines.push({ kind: 'timeline', patterns: [WILDCARD] });
    const panels = [...timelines, ...curves];
    return { ...(hidden.length > 0 && { hidden }), ...(order && { order }), ...(panels.length > 0 && { panels }) };
  }

  private patterns(node: Node): Pattern[] {
    const items = node.kind === 'list' ? node.args : [node];
    return items.map((item) => atomPattern(item, this.scope, typedAsWildcard));
  }

  private ignore(node: Node): void {
    const { file } = this.scope;
    file.warn(
      node,
      'unknown-display',
      `${file.show(node)} is not a way of drawing that is known here, and is ignored.`,
    );
  }
}

function textOf(node: Node): string {
  return node.kind === 'wildcard' ? '' : isName(node) ? node.name : formatTerm(termOf(node));
}
