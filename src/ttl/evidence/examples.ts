import { positionOf } from '../../core/diagnostic.js';
import type { Time } from '../../core/time.js';
import type { Expr } from '../../model/formula.js';
import { formatMoment, sharedCalendar } from '../../trace/calendar.js';
import type { WorldTrace } from '../data/world.js';
import { quote, type Expanded } from '../expand/build.js';
import { freeVariables } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import type { Context, Statement } from '../lower/context.js';
import { lower } from '../lower/formulas.js';
import { Stuck } from '../plan/step.js';
import type { Binding, Example, Quotation } from '../result.js';
import { placeIn, type Claim, type Place } from '../verdict/claims.js';
import { isMet, machineWith, NOTHING_FIXED, type Fixed, type Query } from '../verdict/query.js';
import type { Occasion } from '../verdict/survey.js';
import { planValue } from '../verdict/value.js';
import { instanceOf, type Instance } from './instants.js';
import { extended, reasonFor, type Reason } from './reason.js';
import { ViewFinder } from './views.js';

export function quotation(place: Place): Quotation {
  const { source, from, to } = place.span;
  return { text: quote(place), file: source.name, line: positionOf(place.span).line, from, to };
}

/** Turns the solutions of searches into counterexamples and witnesses. */
export class Examples {
  constructor(
    private readonly context: Context,
    /** How many of each a verdict gets. */
    readonly few: number,
    private readonly identify: (run: WorldTrace) => { trace: string; traceIndex: number },
  ) {}

  counterexample(claim: Claim, violations: Query, occasion: Occasion): Example {
    const instance = instanceOf(violations, occasion);
    const excused = lower({ ...claim.conclusion, scope: { ...claim.conclusion.scope, excusesPending: true } });
    return this.example(
      this.reason(claim, instance, false),
      instance.isComplete && isMet(this.context, excused, instance.fixed) === true,
    );
  }

  /** The first time that a premise applied. */
  application(claim: Claim, applications: Query, occasion: Occasion): Example[] {
    const instance = instanceOf(applications, occasion);
    return [this.example(this.reason(claim, instance, true), false)];
  }

  /** Nothing for a claim about all values of some variable, which no one example bears out. */
  witness(claim: Claim): Example[] {
    if (claim.declared.length > 0 || claim.premises.length > 0) return [];
    const example = this.example(this.reason(claim, { fixed: NOTHING_FIXED, isComplete: true }, true), false);
    return example.bindings.length + example.values.length > 0 ? [example] : [];
  }

  private reason(claim: Claim, instance: Instance, met: boolean): Reason {
    const { conclusion, place, conditions, declared } = claim;
    const trail = extended({ fixed: instance.fixed, stretches: [], place, grounds: conditions }, instance);
    const free = new Set(freeVariables(claim.met));
    const isOpen = declared.some(({ variables }) =>
      variables.some((each) => free.has(each) && !instance.fixed.has(each)),
    );
    if (instance.isComplete && !isOpen) return reasonFor(conclusion, met, trail);
    return { ...trail, place: placeIn(place, conclusion.formula), statement: conclusion, isMet: met };
  }

  example(reason: Reason, cutShort: boolean): Example {
    const { fixed, place, statement, grounds } = reason;
    const goals = [...grounds, lower(statement)];
    const bindings = this.bindings(reason);
    const times = [...fixed.keys()].flatMap((each) => this.timeOf(each, fixed) ?? []);
    const also = [...times, ...bindings.flatMap(({ during }) => (during ? [during.from, during.to] : [])).slice(0, 2)];
    const views = new ViewFinder(machineWith(fixed, this.context), new Set(fixed.keys())).views(goals, also);
    const shown = reason.isMet ? times.at(-1) : bindings.findLast(({ during }) => during)?.during?.from;
    return {
      bindings,
      time: shown ?? times[0],
      within: place.within,
      formula: quotation(place),
      truth: this.truthOf(reason),
      values: this.values(statement, fixed),
      cutShort,
      views: views.map(({ run, ...view }) => ({ ...this.identify(run), ...view })),
    };
  }

  private truthOf({ statement, isMet: met, fixed }: Reason): Example['truth'] {
    const isOpposite =
      met ||
      !statement.scope.moment ||
      isMet(this.context, lower({ ...statement, truth: !statement.truth }), fixed) !== false;
    return isOpposite ? `${statement.truth === met}` : 'unknown';
  }

  private timeOf(of: Var, fixed: Fixed): Time | undefined {
    const value = fixed.get(of) as number;
    return of.grid === 'pieces' ? this.context.pieces().timeOf(value) : of.isTime || of.grid ? value : undefined;
  }

  private bindings({ fixed, stretches }: Reason): Binding[] {
    const { world } = this.context;
    const calendar = sharedCalendar(world.runs.map(({ trace }) => trace.data.calendar));
    const taken = new Set<string>();
    return [...fixed]
      .sort(([a], [b]) => a.id - b.id)
      .flatMap(([of, value]): Binding[] => {
        let name = of.declaration?.name.replace(/^#/, '') ?? '_';
        if (/^[_$%]/.test(name)) return [];
        while (taken.has(name)) name += "'";
        taken.add(name);
        const run = of.declaration?.sort.kind === 'trace' ? world.run(value) : undefined;
        if (run) return [{ name, value: this.identify(run).trace, isTrace: true }];
        const moment = calendar && of.isTime ? { moment: formatMoment(calendar, value) } : {};
        return [{ name, value: world.terms.decode(value), during: this.during(of, value, stretches), ...moment }];
      });
  }

  private during(of: Var, value: number, stretches: Reason['stretches']): Binding['during'] {
    const { context } = this;
    if (of.grid === 'pieces')
      return {
        from: context.pieces().timeOf(value),
        to: context.pieces().endOf(value),
        hasFrom: true,
        hasTo: false,
        isPiece: true,
      };
    const { low, high } = stretches.find(({ time }) => time === of) ?? { low: 0, high: 0 };
    const isObservation = high - low < 1 && context.world.runs.some(({ trace }) => trace.data.observed);
    if (low === high || isObservation) return undefined;
    const [from, to] = [Math.floor(low), Math.ceil(high)].map((ticks) => context.world.resolution.fromTicks(ticks));
    return { from, to, hasFrom: Number.isInteger(low), hasTo: Number.isInteger(high) };
  }

  /** The sides of a comparison, or else the values in them that are read from the trace. */
  private values({ formula: whole, scope }: Statement, fixed: Fixed): Example['values'] {
    const formula = (whole as Expanded).written ?? whole;
    const shownIn = (expr: Expr): Expr[] => {
      if (expr.kind === 'constant' || expr.kind === 'variable') return [];
      if (expr.span) return [expr];
      return expr.kind === 'builtin'
        ? expr.args.flatMap(shownIn)
        : expr.kind === 'at'
          ? [{ ...expr, span: expr.value.span }]
          : [];
    };
    return (formula.kind === 'compare' ? [formula.left, formula.right].flatMap(shownIn) : []).flatMap((expr) => {
      const value = planValue(expr, scope, fixed);
      return value instanceof Stuck ? [] : [{ text: quote(expr), value: value() ?? null }];
    });
  }
}
