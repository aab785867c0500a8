import { error, fail, LeadstoError, type Diagnostic } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { formatTerm } from '../../core/term.js';
import { descendants, isName, isTyped, termOf, type Node } from '../syntax/node.js';
import type { Unreadable } from '../syntax/statements.js';
import type { Context } from './context.js';
import { isParameter } from './heads.js';

/** `denotes(Head, Formula)` */
export interface Definition {
  readonly statement: Node;
  readonly head: Node;
  readonly body: Node;
}

/** A property that cannot be used at all, such as one with a bracket missing. */
export interface Broken extends Unreadable {
  readonly name: string;
}

const CONNECTIVES = ['and', 'or', 'not', 'implies', 'forall', 'exists', 'holds', 'true', 'false'];
const NAME_OF_PROPERTY = /^denotes\s*\(\s*(?:'((?:[^'\\\n]|\\.)*)'|([^\s(),']+))/;

/** The name of the property that an unreadable term was meant to define, if it was meant to define one. */
export function nameOfUnreadable({ span: { source, from, to } }: Unreadable): string | undefined {
  const match = NAME_OF_PROPERTY.exec(source.text.slice(from, Math.min(to, from + 500)));
  return match ? (match[1] ?? match[2]) : undefined;
}

/** The definitions of a `.fm` file, by name. */
export class Definitions {
  readonly all: Definition[] = [];
  readonly broken: Broken[] = [];
  private readonly byName = new Map<string, Definition[]>();

  constructor(private readonly file: Context) {}

  add(statement: Node): void {
    const [head, body] = statement.args;
    if (statement.args.length === 2 && (isName(head) || head.kind === 'compound')) {
      const definition = { statement, head, body };
      this.all.push(definition);
      if (!this.byName.get(head.name)?.push(definition)) this.byName.set(head.name, [definition]);
      return;
    }
    const span = this.file.span(statement);
    const suggestion = head.kind === 'wildcard' ? `A name with a capital needs quotes: '${head.name}'.` : undefined;
    const diagnostic = error('bad-statement', 'Write this as denotes(Name, Formula).', { span, suggestion });
    this.broken.push({ name: head.name || this.file.show(head), span, diagnostics: [diagnostic] });
  }

  /** The cases that a use may mean. Those with more fixed arguments come first, and a repeated one counts once. */
  casesOf(use: Node): Definition[] {
    const faults: readonly Diagnostic[] = this.broken.flatMap(({ name, diagnostics }) =>
      name === use.name ? diagnostics : [],
    );
    if (faults.length > 0) throw new LeadstoError(faults);
    const named = this.byName.get(use.name) ?? this.refuseUnknown(use);
    const cases = new Map<string, Definition>();
    for (const definition of named) {
      if (definition.head.args.length !== use.args.length) continue;
      const earlier = cases.get(shapeOf(definition.head, true));
      if (earlier) this.checkRepeat(earlier, definition);
      else cases.set(shapeOf(definition.head, true), definition);
    }
    if (cases.size === 0) {
      const message = `${use.name} takes ${named[0].head.args.length} arguments, and is given ${use.args.length}.`;
      this.file.fail(use, 'wrong-arity', message);
    }
    return [...cases.values()].sort((a, b) => fixedParts(b.head) - fixedParts(a.head));
  }

  private checkRepeat(earlier: Definition, later: Definition): void {
    if (formatTerm(termOf(earlier.statement)) === formatTerm(termOf(later.statement))) return;
    fail('duplicate', `${this.file.show(later.head)} is defined in two different ways.`, {
      span: this.file.span(later.head),
      notes: [{ message: 'The other is here.', span: this.file.span(earlier.head) }],
    });
  }

  private refuseUnknown(use: Node): never {
    const isNamed = isName(use) || use.kind === 'compound';
    if (!isNamed) this.file.fail(use, 'bad-formula', `Expected a formula, but found ${this.file.show(use)}.`);
    const suggestion =
      didYouMean(use.name, [...this.byName.keys(), ...CONNECTIVES]) ??
      'Define it with denotes(...). To ask about an atom, write holds(state(Trace, time(I)), Atom, true).';
    return this.file.fail(use, 'unknown-property', `There is no property named ${use.name}.`, suggestion);
  }
}

/** A head without the names of its parameters, and with or without their sorts. */
export function shapeOf(head: Node, withSorts: boolean): string {
  const seen: string[] = [];
  const shape = (node: Node): string => {
    if (!isParameter(node))
      return node.args.length > 0 ? `${node.name}(${node.args.map(shape).join(',')})` : formatTerm(termOf(node));
    const { name } = isTyped(node) ? node.args[0] : node;
    const place = name !== '_' && seen.includes(name) ? seen.indexOf(name) : seen.push(name) - 1;
    return `_${place}${withSorts && isTyped(node) ? `:${formatTerm(termOf(node.args[1]))}` : ''}`;
  };
  return shape(head);
}

/** Whether no use can fit both heads. */
export function exclude(one: Node, other: Node): boolean {
  if (isParameter(one) || isParameter(other)) return false;
  if (descendants(one).some(isParameter) || descendants(other).some(isParameter)) {
    const alike = one.name === other.name && one.args.length === other.args.length;
    return !alike || one.args.some((arg, i) => exclude(arg, other.args[i]));
  }
  return formatTerm(termOf(one)) !== formatTerm(termOf(other));
}

function fixedParts(node: Node): number {
  return isParameter(node) ? 0 : node.args.reduce((count, arg) => count + fixedParts(arg), 1);
}
