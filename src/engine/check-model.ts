import { LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import type { Model } from '../model/model.js';
import { arrange, ruleLowerer, type RunningRule } from './program.js';
import { Support } from './query/support.js';
import { prepareFacts } from './rules/given.js';
import { SampledRule } from './rules/sampled-rule.js';
import { Runtime } from './runtime.js';

/** What would stop a model from running and shows without running it, such as a variable that nothing binds. */
export function checkModel(model: Model): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const attempt = (task: () => void): void => {
    try {
      task();
    } catch (problem) {
      if (!(problem instanceof LeadstoError)) throw problem;
      diagnostics.push(...problem.diagnostics);
    }
  };
  attempt(() => {
    const support = new Support(new Runtime(model, {}));
    const lower = ruleLowerer(support);
    const rules: RunningRule[] = [];
    model.rules.forEach((rule) =>
      attempt(() => {
        const lowered = lower(rule);
        lowered.watch.compile();
        lowered.consequence.compile();
        if (lowered instanceof SampledRule) lowered.compile();
        rules.push(lowered);
      }),
    );
    attempt(() => prepareFacts(support));
    arrange(support, rules);
  });
  return diagnostics;
}
