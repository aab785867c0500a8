/** Bounds that turn a runaway input into a quick, clear refusal. Each has a flag, such as `--max-nesting`. */
export interface Limits {
  /** Depth of brackets, formulas and terms. */
  readonly nesting: number;
  /** Size of one input file, in megabytes. */
  readonly fileSize: number;
  /** Members of one sort, and bindings of one rule or fact at one time. */
  readonly expansion: number;
  /** Atoms that hold at one time. */
  readonly atoms: number;
  /** Rounds of instantaneous rules at one time. */
  readonly rounds: number;
}

export const DEFAULT_LIMITS: Limits = {
  nesting: 300,
  fileSize: 2000,
  expansion: 2_000_000,
  atoms: 2_000_000,
  rounds: 100_000,
};

export function limitFlag(limit: keyof Limits): string {
  return `--max-${limit === 'fileSize' ? 'file-size' : limit}`;
}

export function raiseLimit(limit: keyof Limits): string {
  return `If this is meant, raise the limit with ${limitFlag(limit)}.`;
}
