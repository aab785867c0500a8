/**
 * `{ ...base, ...added }`, for what is made anew in every run. In Node 20 a spread that gains a field gives each object
 * a hidden class of its own, which slows all code that reads it.
 */
export function merged<Base extends object, Added extends object>(base: Base, added: Added | undefined): Base & Added {
  return Object.assign({}, base, added);
}
