import { LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../core/limits.js';
import type { Resolution } from '../core/time.js';
import type { Model } from '../model/model.js';
import { arrange, runningRule, type RunningRule } from './arrange.js';
import type { SimulationOptions } from './options.js';
import { compileProgram, programOf, type Program } from './program.js';
import { Support } from './query/support.js';
import { resolutionFor } from './resolution.js';
import { prepareFact } from './rules/given.js';
import { SampledRule } from './rules/sampled-rule.js';
import { Runtime } from './runtime.js';
import { frozenFacts, frozenThroughout } from './traps/frozen-now.js';
import { roundedTimes } from './traps/rounded-times.js';

/** What a run would refuse or warn of, and shows without one, such as a variable that nothing binds. */
export function checkModel(model: Model): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const attempt = attempting(diagnostics);
  attempt(() => {
    const resolution = resolutionFor(model, []);
    const program = compileProgram(model, { expansionLimit: DEFAULT_LIMITS.expansion, isHeard: false }, attempt);
    writeCode(program, model, resolution, attempt);
    diagnostics.push(
      ...roundedTimes(model, resolution),
      ...frozenThroughout(model),
      ...frozenFacts(model.facts, model),
    );
  });
  return diagnostics;
}

/**
 * Writes ahead the code that runs would write as they come to need it, so that none of them has to. An error is left
 * for the run that meets it.
 */
export function prepareRuns(model: Model, options: Pick<SimulationOptions, 'limits'>): void {
  const attempt = attempting([]);
  attempt(() => {
    for (const { watch } of writeCode(programOf(model, options), model, resolutionFor(model, []), attempt, options)) {
      const { condition, context } = watch;
      const routes = condition.occurrences.flatMap((_, i) => condition.route(i) ?? []);
      const queries = [condition.whole, ...routes.flatMap(({ seeds, complete }) => [seeds, complete])];
      for (const query of queries) attempt(() => query(context));
    }
  });
}

/** Sets up a run that never starts, and has it ask for the main code of each rule and fact. */
function writeCode(
  program: Program,
  model: Model,
  resolution: Resolution,
  attempt: Attempt,
  options: SimulationOptions = {},
): RunningRule[] {
  const support = new Support(new Runtime(program.layout, model, resolution, options), program.drawNames);
  const rules = program.rules.flatMap(
    (rule) =>
      attempt(() => {
        const running = runningRule(support, rule);
        rule.condition.whole(running.consequence.context);
        rule.consequent.effects(running.consequence.context);
        if (running instanceof SampledRule) running.link();
        return running;
      }) ?? [],
  );
  for (const fact of program.facts) attempt(() => prepareFact(support, fact));
  arrange(support, rules);
  return rules;
}

type Attempt = <Result>(task: () => Result) => Result | undefined;

function attempting(diagnostics: Diagnostic[]): Attempt {
  return (task) => {
    try {
      return task();
    } catch (problem) {
      if (!(problem instanceof LeadstoError)) throw problem;
      return void diagnostics.push(...problem.diagnostics);
    }
  };
}
