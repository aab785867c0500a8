import { LeadstoError } from '../../core/diagnostic.js';
import { makeAtom, type Term } from '../../core/term.js';
import { constant, type AtomExpr, type Expr, type Formula, type Sort, type Variable } from '../../model/formula.js';
import { is, isName, isTyped, type Node } from '../syntax/node.js';
import { atomFormula } from './atoms.js';
import { allOf, anyOf, equal } from '../../model/build.js';
import { Scope, type Context } from './context.js';
import type { Definition, Definitions } from './definitions.js';
import { lowerFormula } from './formulas.js';
import { isParameter, parameterName } from './heads.js';
import { refusalOfExternal } from './outline.js';
import type { SortDefinition } from './sorts.js';
import { Uses } from './uses.js';
import { NUMBER_SORTS, Vocabulary } from './vocabulary.js';

const TRUTHS = ['true', 'false', 'unknown'] as const;
const PIECE_QUERIES = ['begin', 'end', 'interval'] as const;
const SORTS: readonly [string, Sort][] = [
  ...NUMBER_SORTS,
  ['interval', { kind: 'interval' }],
  ['trace', { kind: 'trace' }],
];

/** Lowers the formulas of one `.fm` file. */
export class PropertyLowering {
  readonly vocabulary: Vocabulary;
  readonly uses: Uses;

  constructor(
    private readonly file: Context,
    sorts: readonly SortDefinition[],
    private readonly definitions: Definitions,
  ) {
    this.vocabulary = new Vocabulary(file, sorts, {
      sorts: SORTS,
      numeric: true,
      isSpecial: (node, scope, computing) => this.isSpecial(node, scope, computing),
      special: (node, scope) => this.special(node, scope),
    });
    this.uses = new Uses(definitions, this.vocabulary, (node, scope) => this.formula(node, scope));
  }

  /** A definition by itself, with a variable for each parameter and each fixed argument. */
  standalone({ head, body }: Definition): { parameters: Variable[]; formula: Formula } {
    this.file.expanded = 0;
    const scope = new Scope(this.file);
    if (head.args.length === 0) {
      const use = this.uses.lower(head, scope) as Formula & { kind: 'named' };
      return { parameters: [], formula: use.body };
    }
    const declare = (part: Node): Variable[] => {
      if (!isParameter(part)) return part.args.flatMap(declare);
      const sort: Sort = isTyped(part) ? this.vocabulary.sorts.lower(part.args[1], scope).sort : { kind: 'any' };
      return [scope.declare(parameterName(part), sort, part)];
    };
    const parameters = head.args.flatMap(declare);
    return { parameters: parameters.length > 0 ? parameters : placeholders(head), formula: this.formula(body, scope) };
  }

  private formula(root: Node, outer: Scope): Formula {
    return lowerFormula(root, outer, this.vocabulary, (node, scope) => {
      if (node.kind === 'compound' && (node.name === 'holds' || node.name === '|=')) return this.holds(node, scope);
      if (node.name === 'external' && !this.definitions.all.some(({ head }) => head.name === 'external'))
        throw new LeadstoError([refusalOfExternal(node, this.file)]);
      return this.uses.lower(node, scope);
    });
  }

  /** `holds(state(Trace, time(I), Part), Atom, true)` and `'|='(State, Formula)` */
  private holds(node: Node, scope: Scope): Formula {
    const { file, vocabulary } = this;
    const { expressions } = vocabulary;
    if (node.args.length !== 2 && (node.args.length !== 3 || node.name !== 'holds'))
      file.fail(node, 'bad-formula', `${node.name} has the wrong number of arguments.`, `Write ${HOLDS}.`);
    const state = scope.resolve(node.args[0]);
    if (state.kind !== 'compound' || state.name !== 'state' || state.args.length < 2)
      file.fail(state, 'bad-state', `Expected state(Trace, time(I)), but found ${file.show(state)}.`);
    const when = scope.resolve(state.args[1]);
    const numbered = is(when, 'time', 1);
    const parts = state.args.slice(2).map((part) => expressions.term(part, scope));
    const place = (atom: AtomExpr): AtomExpr => parts.reduceRight((inner, part) => inPart(part, inner), atom);
    const question = {
      kind: 'holds',
      trace: expressions.term(state.args[0], scope),
      time: expressions.number(numbered ? when.args[0] : when, scope, 'A time'),
      numbered,
      state: lowerFormula(node.args[1], scope, vocabulary, (atom, inner) =>
        atomFormula(atom, inner, vocabulary, place),
      ),
      span: file.span(node),
    } as const;
    if (node.args.length === 2) return { ...question, truth: 'true' };
    const value = scope.resolve(node.args[2]);
    const truth = TRUTHS.find((name) => is(value, name, 0));
    if (truth) return { ...question, truth };
    if (value.kind !== 'variable')
      file.fail(value, 'bad-truth', `Expected true, false or unknown, but found ${file.show(value)}.`);
    const asked = expressions.term(value, scope);
    const cases = TRUTHS.map((name) => allOf([equal(asked, constant(name)), { ...question, truth: name }]));
    return anyOf(cases, question.span);
  }

  /** In an atom, `end(game)` is a term and `end(t)` the end of an interval. */
  private isSpecial(node: Node, scope: Scope, computing: boolean): boolean {
    if (isName(node)) return node.name === 'last_interval';
    if (is(node, 'sum', 2)) return computing || (node.args[0].kind === 'list' && node.args[0].args.some(isTyped));
    if (is(node, 'case', 3)) return computing;
    if (!PIECE_QUERIES.some((query) => is(node, query, 1))) return false;
    const arg = scope.resolve(node.args[0]);
    if (arg.kind === 'variable' && (arg.value as Variable).sort.kind === 'interval') return true;
    return computing && this.vocabulary.expressions.yieldOf(arg, scope, true) !== 'term';
  }

  private special(node: Node, scope: Scope): Expr {
    const { expressions } = this.vocabulary;
    const span = this.file.span(node);
    const [first, second, third] = node.args;
    if (node.name === 'last_interval') return { kind: 'last-piece', span };
    if (node.name === 'case') {
      const [then, otherwise] = [second, third].map((branch) => expressions.term(branch, scope, true));
      return { kind: 'if', condition: this.formula(first, scope), then, otherwise, span };
    }
    if (node.name === 'sum') {
      const { variables, guards, scope: inner } = this.vocabulary.declare(first, scope);
      const value = expressions.number(second, inner, 'What is summed');
      return { kind: 'aggregate', operator: 'sum', variables, where: allOf(guards), value, span };
    }
    const query = node.name as (typeof PIECE_QUERIES)[number];
    return { kind: 'piece', query, arg: expressions.number(first, scope, `The argument of ${query}`), span };
  }
}

const HOLDS = 'holds(state(Trace, time(I)), Atom, true)';

/** Keeps a head with arguments from being checked by itself. */
export function placeholders(head: Node): Variable[] {
  return head.args.map((_, i) => ({ name: `argument${i + 1}`, sort: { kind: 'any' } }));
}

/** `Part|Atom`, nested to the right even where the part has parts of its own. */
function inPart(part: Expr, atom: AtomExpr): AtomExpr {
  const { name, args, span } = atom;
  const halves = halvesOf(part);
  if (halves) return inPart(halves[0], inPart(halves[1], atom));
  const values = args.flatMap((arg): Term[] => (arg.kind === 'constant' ? [arg.value] : []));
  const inner: Expr =
    values.length === args.length ? constant(makeAtom(name, values)) : { kind: 'compound', name, args };
  return { name: '|', args: [part, inner], span };
}

function halvesOf(part: Expr): readonly Expr[] | undefined {
  if (part.kind === 'compound') return part.name === '|' && part.args.length === 2 ? part.args : undefined;
  if (part.kind !== 'constant' || typeof part.value !== 'object') return undefined;
  return halvesOf({ kind: 'compound', name: part.value.name, args: part.value.args.map((arg) => constant(arg)) });
}
