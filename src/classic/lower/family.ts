import { raiseLimit } from '../../core/limits.js';
import { formatTerm, type Term } from '../../core/term.js';
import { isFiniteSort, membersOf } from '../../model/evaluate.js';
import type { Settings } from '../../model/experiment.js';
import { descendants, isTyped, nodeOf, termOf, type Node } from '../syntax/node.js';
import type { Scope } from './context.js';
import type { Vocabulary } from './vocabulary.js';

/** One run of `model(name('D':Sort, ...))`. */
export interface FamilyRun {
  readonly name: string;
  readonly values: Settings;
}

/** Each run lowers the whole file, so a run counts for this many terms at least. */
const SIZE_OF_RUN = 20;

/** The `'D':Sort` parts of a `model(...)` statement. */
export function familyConstants(statement: Node): Node[] {
  return descendants(statement).filter(isTyped);
}

/** A constant that is among the `settings` takes that one value. `size` is the number of statements in the file. */
export function runsOf(
  statement: Node,
  settings: Settings,
  size: number,
  root: Scope,
  vocabulary: Vocabulary,
): FamilyRun[] {
  const { file, sorts } = vocabulary;
  if (statement.args.length !== 1) file.fail(statement, 'bad-statement', "Write this as model(name('Constant':Sort)).");
  const constants = familyConstants(statement);
  const runs: FamilyRun[] = [];

  function valuesOf(typed: Node, scope: Scope): Iterable<Term> {
    const [{ name }, sortNode] = typed.args;
    if (Object.hasOwn(settings, name)) return [settings[name]];
    const { sort } = sorts.lower(sortNode, scope);
    if (sort.kind === 'listed') return sort.members;
    if (isFiniteSort(sort)) return membersOf(sort, undefined, file.limits.expansion, file.span(sortNode));
    const message = `There is a run for each value of ${name}, so its sort must be finite.`;
    return file.fail(
      sortNode,
      'infinite-sort',
      message,
      `Use between(Low, High) or a sortdef, or --set ${name}=VALUE.`,
    );
  }

  function extend(index: number, scope: Scope, values: Settings): void {
    if (index < constants.length) {
      const typed = constants[index];
      const { name } = typed.args[0];
      for (const value of valuesOf(typed, scope)) {
        const inner = scope.inner();
        inner.alias(name, scope.close(nodeOf(value, typed.from, typed.to)));
        extend(index + 1, inner, { ...values, [name]: value });
      }
      return;
    }
    runs.push({ name: formatTerm(termOf(scope.close(statement.args[0]))), values });
    if (runs.length * Math.max(size, SIZE_OF_RUN) > file.limits.expansion) {
      const message = `This family has too many runs: more than ${runs.length - 1}, of ${size} statements each.`;
      file.fail(statement, 'limit', message, raiseLimit('expansion'));
    }
  }

  extend(0, root, {});
  if (runs.length === 0)
    file.fail(statement, 'empty-family', 'This family has no runs, because a sort in it is empty.');
  return runs;
}
