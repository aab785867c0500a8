import { textOf } from '../../core/diagnostic.js';
import type { Located } from '../../model/formula.js';
import type { Model } from '../../model/model.js';

/**
 * Tells what is the same under every setting. It goes by the text, since a parameter may have been put in place, and
 * follows a parameter through the functions, the sorts and the `time` line that use it.
 */
export function settingsProof({ parameters, definitions = [], timeSpan }: Model): (part: Located) => boolean {
  const words = new Set(Object.keys(parameters));
  const isFixed = ({ span }: Located): boolean =>
    !span ||
    !textOf(span)
      .split(/[\s()[\]',:=<>!*/^+≤≥≠×−-]+/)
      .some((word) => words.has(word));
  const users = [...definitions, ...['dt', 'start', 'end'].map((name) => ({ name, span: timeSpan }))];
  for (let known = 0; known < words.size;) {
    known = words.size;
    for (const user of users) if (!isFixed(user)) words.add(user.name);
  }
  return isFixed;
}
