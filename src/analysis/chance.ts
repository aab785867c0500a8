import { fixedValue, isFixed } from '../model/evaluate.js';
import type { Settings } from '../model/experiment.js';
import type { Consequent, Model, Rule } from '../model/model.js';
import { branchesOf, hasKind, nodesOfConsequent } from '../model/walk.js';

/** Whether two seeds could give two traces under these settings. A delay's range counts unless its ends are equal, or `lambda` fixes it. */
export function mayDraw({ facts, rules, lambda, parameters: usual }: Model, settings: Settings): boolean {
  const parameters = { ...usual, ...settings };
  const chooses = (consequent: Consequent): boolean =>
    consequent.kind === 'choice' || branchesOf(consequent).some(chooses);
  const draws = (consequent: Consequent): boolean =>
    chooses(consequent) || nodesOfConsequent(consequent).some((node) => hasKind(node, 'draw'));
  const hasRange = ({ timing }: Rule): boolean => {
    if (timing.kind !== 'interval' || lambda !== undefined) return false;
    const { e, f } = timing;
    return !(isFixed(e) && isFixed(f)) || fixedValue(e, parameters) !== fixedValue(f, parameters);
  };
  return rules.some(hasRange) || [...facts, ...rules].some(({ consequent }) => draws(consequent));
}
