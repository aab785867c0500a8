import { DEFAULT_LIMITS } from '../core/limits.js';
import { fixedValue, isFixed } from '../model/evaluate.js';
import type { Expr } from '../model/formula.js';
import type { Fact, Model } from '../model/model.js';
import { hasKind } from '../model/walk.js';
import { DrawNames } from './chance.js';
import { Layout } from './layout.js';
import type { SimulationOptions } from './options.js';
import { compileFact, compileRule, lowerRule, type CompiledFact, type CompiledRule } from './query/compile-rule.js';
import { writtenTimes } from './resolution.js';

/** A model, compiled. It holds nothing of any run, and serves every seed, input, end and value of the parameters. */
export interface Program {
  readonly layout: Layout;
  readonly rules: readonly CompiledRule[];
  readonly facts: readonly CompiledFact[];
  /** Those that need no computing. Large models consist mostly of these. */
  readonly groundFacts: readonly Fact[];
  readonly hasAggregates: boolean;
  /** The times that the model spells out, which a run's resolution must hold. */
  readonly times: readonly Expr[];
  readonly drawNames: DrawNames;
}

/** What shapes a program besides its model. */
interface Shape {
  readonly expansionLimit: number;
  /** A listener hears of every fact, so none is taken as ground. */
  readonly isHeard: boolean;
}

/** By the model's rules, which stay the same array while only the values of parameters change. */
const PROGRAMS = new WeakMap<Model['rules'], (Shape & { readonly model: Model; readonly program: Program })[]>();

/** The model's program, which is compiled the first time that it is asked for. */
export function programOf(model: Model, { limits, onFiring }: SimulationOptions = {}): Program {
  const shape = { expansionLimit: limits?.expansion ?? DEFAULT_LIMITS.expansion, isHeard: onFiring !== undefined };
  const known = PROGRAMS.get(model.rules) ?? [];
  const found = known.find(
    (each) =>
      each.expansionLimit === shape.expansionLimit &&
      each.isHeard === shape.isHeard &&
      each.model.facts === model.facts &&
      each.model.states === model.states &&
      each.model.closed === model.closed &&
      each.program.layout.suits(model.parameters),
  );
  if (found) return found.program;
  const program = compileProgram(model, shape);
  PROGRAMS.set(model.rules, [...known, { ...shape, model, program }]);
  return program;
}

/** `attempt` may set aside the error of one rule or fact, which is then left out. */
export function compileProgram(
  model: Model,
  { expansionLimit, isHeard }: Shape,
  attempt: <Result>(task: () => Result) => Result | undefined = (task) => task(),
): Program {
  const layout = new Layout(model);
  const rules = model.rules.flatMap(
    (rule) => attempt(() => compileRule(lowerRule(rule, layout, expansionLimit))) ?? [],
  );
  const [facts, groundFacts]: [CompiledFact[], Fact[]] = [[], []];
  for (const fact of model.facts) {
    if (!isHeard && isGround(fact, model)) groundFacts.push(fact);
    else attempt(() => facts.push(compileFact(fact, layout, expansionLimit)));
  }
  const hasAggregates = model.rules.some(({ antecedent }) => hasKind(antecedent, 'aggregate'));
  const drawNames = new DrawNames(model);
  return { layout, rules, facts, groundFacts, hasAggregates, times: writtenTimes(model), drawNames };
}

function isGround({ variables, guard, from, to, period, consequent }: Fact, { parameters }: Model): boolean {
  if (variables.length > 0 || period || guard.kind !== 'truth' || !guard.value) return false;
  if (typeof fixedValue(from, parameters) !== 'number' || typeof fixedValue(to, parameters) !== 'number') return false;
  const parts = consequent.kind === 'all' ? consequent.parts : [consequent];
  return parts.every((part) => part.kind === 'literal' && part.atom.args.every(isFixed));
}
