import type { Pattern } from '../../core/pattern.js';
import { isFiniteSort, membersOf } from '../../model/evaluate.js';
import { descendants, isTyped, nodeOf, type Node } from '../syntax/node.js';
import type { Scope } from './context.js';
import { atomPattern, typedAsWildcard } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

/** The patterns of `cwa(Pattern)`. A variable of a finite sort stands for each of its members. */
export function closedPatterns(unresolved: Node, scope: Scope, vocabulary: Vocabulary, copies: number = 1): Pattern[] {
  const { file, sorts } = vocabulary;
  const node = scope.resolve(unresolved);
  if (node.kind === 'list') return node.args.flatMap((item) => closedPatterns(item, scope, vocabulary));
  const isVariable = (part: Node): boolean => isTyped(scope.resolve(part)) && sorts.has(part.args[1], scope);
  for (const typed of descendants(node).filter((part) => isTyped(part) && isVariable(part))) {
    const { sort } = sorts.lower(typed.args[1], scope);
    if (!isFiniteSort(sort)) continue;
    const members = membersOf(sort, undefined, file.limits.expansion, file.span(typed));
    file.checkExpansion(node, copies * members.length);
    return members.flatMap((member) => {
      file.countExpansion(typed, 1);
      const inner = scope.inner();
      inner.alias(typed.args[0].name, nodeOf(member, typed.from, typed.to));
      return closedPatterns(node, inner, vocabulary, copies * members.length);
    });
  }
  return [atomPattern(node, scope, (part) => (isTyped(part) && isVariable(part) ? typedAsWildcard(part) : undefined))];
}
