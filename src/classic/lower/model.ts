import { LeadstoError, type Diagnostic } from '../../core/diagnostic.js';
import type { Pattern } from '../../core/pattern.js';
import type { Fact, Model, Rule } from '../../model/model.js';
import type { Parameter } from '../../model/specification.js';
import type { Node } from '../syntax/node.js';
import { diagnosticsOf, MOST_ERRORS } from '../syntax/statements.js';
import { closedPatterns } from './closed.js';
import { checkSame } from './constants.js';
import { Scope } from './context.js';
import { Display } from './display.js';
import { FlatFacts } from './flat-facts.js';
import { withoutIdleEffects } from './idle.js';
import { FACT_STATEMENTS } from './outline.js';
import { lowerFact, lowerRule } from './rules.js';
import type { Vocabulary } from './vocabulary.js';

const DEFAULT_END = 200;
/** The terms that each statement may write out for free, so that mere length never meets the limit. */
const ALLOWANCE = 100;

/** Reports the faults of all the statements together. */
export function lowerModel(
  statements: readonly Node[],
  vocabulary: Vocabulary,
  parameters: readonly Parameter[],
  until?: number,
): Model {
  const { file, expressions } = vocabulary;
  const scope = new Scope(file);
  const display = new Display(scope);
  const flatFacts = new FlatFacts(scope, vocabulary);
  const options = new Map<string, { statement: Node; value: number }>();
  const closed: Pattern[] = [];
  const facts: Fact[] = [];
  const rules: Rule[] = [];

  function add(statement: Node): void {
    const { name, args } = statement;
    if (statement.kind === 'flat') facts.push(flatFacts.lower(statement));
    else if (FACT_STATEMENTS.includes(name)) facts.push(lowerFact(statement, scope, vocabulary));
    else if (name === 'leadsto') rules.push(lowerRule(statement, scope, vocabulary));
    else if (name === 'display') display.addDirective(statement);
    else if (name === 'display_number_range') display.addGraph(statement);
    else if (args.length !== 1) file.fail(statement, 'bad-statement', `${name} takes one argument.`);
    else if (name === 'cwa') for (const pattern of closedPatterns(args[0], scope, vocabulary)) closed.push(pattern);
    else if (name !== 'model') setOption(statement);
  }

  function setOption(statement: Node): void {
    const { name, args } = statement;
    const computed = expressions.fixedNumber(args[0], scope, name);
    // 3 * 0.1 is the time 0.3, while 1 / 14 is left for the run to round.
    const [fine, coarse] = [15, 13].map((digits) => Number(computed.toPrecision(digits)));
    const value = fine === coarse ? fine : computed;
    const earlier = options.get(name);
    if (earlier && earlier.value !== value) checkSame(file, earlier.statement, statement, name);
    if (name === 'global_lambda' && (value < 0 || value > 1))
      file.fail(statement, 'bad-lambda', `global_lambda must lie between 0 and 1, and is ${value}.`);
    options.set(name, { statement, value });
  }

  const errors: Diagnostic[] = [];
  for (const statement of statements) {
    try {
      file.expanded = Math.max(0, file.expanded - ALLOWANCE);
      add(statement);
    } catch (thrown) {
      errors.push(...diagnosticsOf(thrown, file.span(statement)));
      if (errors.length >= MOST_ERRORS || errors.at(-1)?.code === 'limit') break;
    }
  }
  if (errors.length > 0) throw new LeadstoError(errors);

  const start = options.get('start_time')?.value ?? 0;
  const end = until ?? options.get('end_time')?.value ?? DEFAULT_END;
  const blamed = (until === undefined && options.get('end_time')) || options.get('start_time');
  if (end <= start && blamed)
    file.fail(blamed.statement, 'bad-span', `The run would end at ${end}, but it starts at ${start}.`);
  return {
    start,
    end,
    lambda: options.get('global_lambda')?.value,
    parameters: Object.fromEntries(parameters.map(({ name, value }) => [name, value])),
    states: [],
    closed,
    facts: withoutIdleEffects(facts, closed),
    rules: withoutIdleEffects(rules, closed),
    hints: display.hints(),
  };
}
