import { warning, type Diagnostic } from '../../core/diagnostic.js';
import type { Model } from '../../model/model.js';
import { mentions } from '../lower/dependence.js';
import { conditionOf, nodesOfConsequent, variablesOf } from '../../model/walk.js';
import { conjunctsOf } from './parts.js';

/** `not hears(A, B) ->> lonely(A)` reads as "hears nobody", and means "does not hear somebody". */
export function looseVariables({ rules, states }: Model): Diagnostic[] {
  // A classic rule declares each of its variables, so none is there by accident.
  if (states.length === 0) return [];
  return rules.flatMap((rule) => {
    const parts = [...conjunctsOf(conditionOf(rule)), ...nodesOfConsequent(rule.consequent)];
    const variables = variablesOf(rule);
    return variables.flatMap(({ name, span }) => {
      const names = new Set([name]);
      const [user, ...others] = parts.filter((part) => mentions(part, names));
      if (user?.kind !== 'not' || others.length > 0 || !span || !user.span || span.from < user.span.from) return [];
      const message = `${name} stands only under this not, so the rule fires if any one ${name} fails it.`;
      return [
        warning('loose-variable', message, { span, suggestion: `To say that there is none, write _ for ${name}.` }),
      ];
    });
  });
}
