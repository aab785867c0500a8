import { LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../core/limits.js';
import type { Model } from '../model/model.js';
import { arrange, runningRule } from './arrange.js';
import { compileProgram } from './program.js';
import { Support } from './query/support.js';
import { resolutionFor } from './resolution.js';
import { prepareFact } from './rules/given.js';
import { SampledRule } from './rules/sampled-rule.js';
import { Runtime } from './runtime.js';
import { frozenThroughout } from './traps/frozen-now.js';
import { roundedTimes } from './traps/rounded-times.js';

/** What a run would refuse or warn of, and shows without one, such as a variable that nothing binds. */
export function checkModel(model: Model): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const attempt = <Result>(task: () => Result): Result | undefined => {
    try {
      return task();
    } catch (problem) {
      if (!(problem instanceof LeadstoError)) throw problem;
      return void diagnostics.push(...problem.diagnostics);
    }
  };
  attempt(() => {
    const resolution = resolutionFor(model, []);
    const program = compileProgram(model, { expansionLimit: DEFAULT_LIMITS.expansion, isHeard: false }, attempt);
    const support = new Support(new Runtime(program.layout, model, resolution, {}), program.drawNames);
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
    diagnostics.push(...roundedTimes(model, resolution), ...frozenThroughout(model));
  });
  return diagnostics;
}
