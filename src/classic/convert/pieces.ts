import { fail } from '../../core/diagnostic.js';
import type { Comparison, Expr, Formula, Sort, Variable } from '../../model/formula.js';
import type { Node } from '../../model/walk.js';
import { allOf, anyOf, comparison, not, reference, some } from '../../model/build.js';
import { underPremise } from '../lower/formulas.js';
import { anchorsOf, MIRRORED, OPPOSITE } from './anchors.js';
import { valueOf } from './constants.js';
import { TIME, type Cuts } from './cuts.js';
import { durationOf } from './duration.js';
import { mapBesidesBody, childrenBesidesBody, type Namer } from './rewrite.js';

/** The interval `offset` places after the one of a variable, the one that holds a time, the last or the first. */
interface Piece {
  readonly base: Expr | 'first';
  readonly offset: number;
}

/** Builds a formula about a time. */
type About = (time: Expr) => Formula;

/** Each step to the next interval takes a quantifier. */
const FARTHEST = 5;
const COUNTED =
  'It counts numbered intervals, or takes their numbers as values, and the new notation has only real times.';

/** Rewrites one property from numbered intervals to real times. It uses `cuts` only where the meaning needs them. */
export class RealTime {
  private readonly intervals = new Set<string>();
  private anchors = new Set<string>();

  constructor(
    private readonly namer: Namer,
    private readonly cuts: () => Cuts,
  ) {}

  /** No name in the formula is declared twice. */
  translate(formula: Formula, parameters: readonly Variable[] = []): { formula: Formula; parameters: Variable[] } {
    this.anchors = anchorsOf(formula, parameters);
    if (parameters.some(({ name }) => this.anchors.has(name))) fail('no-equivalent', COUNTED);
    return { parameters: this.declare(parameters, formula), formula: this.formula(formula) };
  }

  private declare(variables: readonly Variable[], body: Node): Variable[] {
    return variables.map(({ name, sort }): Variable => {
      if (sort.kind === 'interval') this.intervals.add(name);
      const isTime = sort.kind === 'interval' || (sort.kind === 'real' && isAskedAt(body, name));
      return { name, sort: isTime ? TIME : this.checked(sort) };
    });
  }

  private checked(sort: Sort): Sort {
    const isPlain = sort.kind !== 'range' || [sort.low, sort.high].every((bound) => this.expr(bound) === bound);
    return isPlain ? sort : fail('no-equivalent', COUNTED);
  }

  private guards(variables: readonly Variable[]): Formula[] {
    return variables.filter(({ name }) => this.anchors.has(name)).map((each) => this.cuts().starts(reference(each)));
  }

  private formula(formula: Formula): Formula {
    switch (formula.kind) {
      case 'not':
      case 'and':
      case 'or':
      case 'implies':
        return mapBesidesBody(formula, (part) => this.formula(part as Formula) as typeof part);
      case 'forall':
      case 'exists': {
        const variables = this.declare(formula.variables, formula.body);
        const [guard, body] = [allOf(this.guards(variables)), this.formula(formula.body)];
        return {
          ...formula,
          variables,
          body: formula.kind === 'exists' ? allOf([guard, body]) : underPremise(guard, body),
        };
      }
      case 'holds':
        if (!formula.numbered) return this.leaf(formula);
        return this.within(this.piece(formula.time), (time) =>
          this.leaf({ ...formula, numbered: false, time: markTranslated(time) }),
        );
      case 'named': {
        const place = formula.parameters.findIndex(
          ({ sort }, i) => sort.kind === 'interval' && !isTranslated(formula.args[i]),
        );
        if (place < 0) return this.leaf(formula);
        const piece = this.piece(formula.args[place]);
        const about: About = (time) =>
          this.formula({ ...formula, args: formula.args.with(place, markTranslated(time)) });
        // A variable keeps the time of `interval(T)` within the trace, outside which there is no interval.
        const bounded: About = (time) =>
          this.some('moment', (moment) => [comparison(moment, '=', time), about(moment)]);
        return this.within(
          piece,
          piece.base !== 'first' && piece.base.kind === 'piece' && piece.offset === 0 ? bounded : about,
        );
      }
      case 'compare':
        return [formula.left, formula.right].some((side) => this.isNumbered(side))
          ? this.order(formula)
          : this.leaf(formula);
      default:
        return this.leaf(formula);
    }
  }

  /** Takes the bounds of intervals out of a formula without connectives, one at a time. */
  private leaf(formula: Formula): Formula {
    const bound = this.firstBound(formula);
    if (!bound) return mapBesidesBody(formula, (part) => this.expr(part));
    const about: About = (time) => {
      const swap = <Part extends Node>(part: Part): Part =>
        part === bound ? (markTranslated(time) as Part) : mapBesidesBody(part, swap);
      return this.leaf(swap(formula));
    };
    return this.atStart(this.piece(bound.arg), bound.query === 'begin' ? about : (time) => this.atEnd(time, about));
  }

  /** Not inside a choice or a sum, where it might not be reached or might use a variable declared there. */
  private firstBound(node: Node): (Expr & { kind: 'piece' }) | undefined {
    if (node.kind === 'piece' && node.query !== 'interval') return node;
    if (node.kind === 'if' || node.kind === 'aggregate' || isTranslated(node)) return undefined;
    return childrenBesidesBody(node).reduce<ReturnType<RealTime['firstBound']>>(
      (found, part) => found ?? this.firstBound(part),
      undefined,
    );
  }

  private expr<Part extends Node>(part: Part): Part {
    const node: Node = part;
    if (isTranslated(node)) return node.time as Part;
    if (node.kind === 'piece' && node.query === 'begin' && this.isInterval(node.arg)) return node.arg as Part;
    if (node.kind === 'piece' || node.kind === 'last-piece' || this.isInterval(node)) fail('no-equivalent', COUNTED);
    if (node.kind === 'if') {
      const [then, otherwise] = [node.then, node.otherwise].map((branch) => this.expr(branch));
      return { ...part, condition: this.formula(node.condition), then, otherwise };
    }
    if (node.kind !== 'aggregate') return mapBesidesBody(part, (inner) => this.expr(inner));
    const duration = durationOf(node, this.namer);
    if (duration) return { ...duration, state: this.expr(duration.state) } as Part;
    const variables = this.declare(node.variables, node);
    const where = allOf([...this.guards(variables), this.formula(node.where)]);
    return { ...part, variables, where, value: this.expr(node.value) };
  }

  private isInterval(node: Node): boolean {
    return node.kind === 'variable' && this.intervals.has(node.name);
  }

  private isNumbered(expr: Expr): boolean {
    if (expr.kind === 'builtin') return expr.args.some((arg) => this.isNumbered(arg));
    return this.isInterval(expr) || expr.kind === 'last-piece' || (expr.kind === 'piece' && expr.query === 'interval');
  }

  private piece(expr: Expr): Piece {
    const fixed = valueOf(expr);
    if (Number.isInteger(fixed)) return { base: 'first', offset: fixed as number };
    if (expr.kind !== 'builtin')
      return this.isNumbered(expr) ? { base: expr, offset: 0 } : fail('no-equivalent', COUNTED);
    const [left, right] = expr.args.map((arg) => this.piece(arg));
    if (expr.name === '+' && left.base === 'first') return { ...right, offset: left.offset + right.offset };
    if ((expr.name !== '+' && expr.name !== '-') || right.base !== 'first') fail('no-equivalent', COUNTED);
    return { ...left, offset: left.offset + (expr.name === '+' ? right.offset : -right.offset) };
  }

  /** `about` gives the same answer at every time of the interval. Where there is no such interval, this is false. */
  private within(piece: Piece, about: About): Formula {
    const { base, offset } = piece;
    if (offset !== 0 || base === 'first') return this.atStart(piece, about);
    if (base.kind === 'piece') return about(this.expr(base.arg));
    if (base.kind !== 'last-piece') return about(base);
    const [late, later] = ['late', 'later'].map((name) => this.namer.fresh(name, TIME));
    const body = underPremise(comparison(reference(later), '>=', reference(late)), about(reference(later)));
    return some([late], allOf([about(reference(late)), { kind: 'forall', variables: [later], body }]));
  }

  private atStart({ base, offset }: Piece, about: About): Formula {
    if (Math.abs(offset) > FARTHEST) fail('no-equivalent', COUNTED);
    if (offset !== 0) {
      const step = Math.sign(offset);
      const follows = (time: Expr, other: Expr): Formula =>
        step > 0 ? this.cuts().follows(time, other) : this.cuts().follows(other, time);
      return this.atStart({ base, offset: offset - step }, (time) =>
        this.some(step > 0 ? 'next' : 'previous', (other) => [follows(time, other), about(other)]),
      );
    }
    if (base !== 'first' && this.isInterval(base)) return about(base);
    const cuts = this.cuts();
    if (base === 'first') return about(cuts.start);
    if (base.kind === 'piece')
      return this.some('begin', (time) => [cuts.begins(time, this.expr(base.arg)), about(time)]);
    return this.some('last', (time) => [cuts.starts(time), cuts.isLast(time), about(time)]);
  }

  private atEnd(time: Expr, about: About): Formula {
    const cuts = this.cuts();
    const next = this.some('next', (other) => [cuts.follows(time, other), about(other)]);
    return anyOf([next, allOf([cuts.isLast(time), about(cuts.end)])]);
  }

  /** `u > t + 1` */
  private order({ operator, left, right }: Formula & { kind: 'compare' }): Formula {
    const [one, other] = [this.piece(left), this.piece(right)];
    const ahead = other.offset - one.offset;
    const [near, far, relation]: [Piece, Piece, Comparison] =
      ahead < 0 ? [other, one, MIRRORED[operator]] : [one, other, operator];
    return this.atStart({ ...near, offset: 0 }, (time) =>
      this.atStart({ ...far, offset: 0 }, (origin) => {
        const step = (from: Expr, count: number, test: Comparison): Formula =>
          count === 0
            ? comparison(time, test, from)
            : this.some('next', (next) => [this.cuts().follows(from, next), step(next, count - 1, test)]);
        if (Math.abs(ahead) > FARTHEST) fail('no-equivalent', COUNTED);
        // A number past the last interval is greater than that of any interval.
        const holdsPastTheEnd = ahead !== 0 && ['<', '<=', '!='].includes(relation);
        return holdsPastTheEnd
          ? not(step(origin, Math.abs(ahead), OPPOSITE[relation]))
          : step(origin, Math.abs(ahead), relation);
      }),
    );
  }

  private some(name: string, conditions: (time: Expr) => Formula[]): Formula {
    const variable = this.namer.fresh(name, TIME);
    return some([variable], allOf(conditions(reference(variable))));
  }
}

/** Marks a time that is translated already, so that an interval's variable is not taken for its number. */
function markTranslated(time: Expr): Expr {
  return { kind: 'at', value: time, time };
}

function isTranslated(node: Node): node is Expr & { kind: 'at' } {
  return node.kind === 'at';
}

function isAskedAt(node: Node, name: string): boolean {
  if (node.kind === 'holds' && !node.numbered && node.time.kind === 'variable' && node.time.name === name) return true;
  return childrenBesidesBody(node).some((part) => isAskedAt(part, name));
}
