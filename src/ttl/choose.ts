import { fail } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import type { Property } from '../model/property.js';
import type { Specification } from '../model/specification.js';

export function chosenProperties(
  { properties, sources }: Specification,
  names?: readonly string[],
): readonly Property[] {
  const checkable = properties.filter(({ parameters }) => parameters.length === 0);
  if (!names && (checkable.length > 0 || properties.some(({ errors }) => errors?.length))) return properties;
  if (!names) {
    fail('no-properties', `${sources[0].name} holds no property to check.`, {
      suggestion:
        properties.length > 0
          ? 'Only properties without parameters are checked.'
          : 'Name the file of properties first, and then the traces.',
    });
  }
  return [...new Set(names)].map((name) => {
    const found = checkable.find((property) => property.name === name);
    if (found) return found;
    const part = properties.find((property) => property.name === name);
    if (part)
      fail('has-parameters', `${name} has parameters, so it can only be a part of another property.`, {
        span: part.span,
      });
    const known = checkable.map((property) => property.name);
    return fail('unknown-property', `${sources[0].name} has no property ${name}.`, {
      suggestion: didYouMean(name, known),
    });
  });
}
