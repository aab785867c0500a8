import type { Property } from './property.js';

/** Some properties, and then all that lie under them in interlevel relations, each name once. */
export function withLowerLevels(properties: readonly Property[]): Property[] {
  const found = new Map(properties.map((property) => [property.name, property]));
  // The map grows while it is walked.
  for (const { children = [] } of found.values())
    for (const child of children) if (!found.has(child.name)) found.set(child.name, child);
  return [...found.values()];
}
