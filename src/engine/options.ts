import type { Diagnostic } from '../core/diagnostic.js';
import { LeadstoError } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import type { Pattern } from '../core/pattern.js';
import type { Atom, Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Fact, Rule } from '../model/model.js';
import type { Trace } from '../trace/trace.js';

export interface SimulationOptions {
  /** 1 unless given. */
  readonly seed?: number;
  /** Recorded traces, whose intervals become facts. */
  readonly inputs?: readonly Trace[];
  /** Record only the atoms that match. */
  readonly only?: readonly Pattern[];
  /** Of these states, such as `mood/2`, the trace need hold only each atom's first, highest, lowest and last value. */
  readonly summarised?: ReadonlySet<string>;
  readonly limits?: Partial<Limits>;
  /**
   * An earlier trace that nobody will read again. The run takes over its memory and, where it can, its set-up.
   * A run that is given one must not be fed or read as it goes.
   */
  readonly spare?: Trace;
  readonly onWarning?: (warning: Diagnostic) => void;
  /** Hears of every firing and fact, by the end of the run, in no set order. Listening slows the run. */
  readonly onFiring?: (firing: Firing) => void;
}

/** One binding of a rule over one maximal interval, one sample, or one stretch of a fact. */
export interface Firing {
  readonly origin: Rule | Fact;
  readonly binding: Readonly<Record<string, Term>>;
  /** Where the antecedent held, cut to the run. For a sample both are its instant. */
  readonly since: Time;
  readonly until: Time;
  /** Absent where the antecedent did not hold for g. The effect may lie past the end of the run. */
  readonly effect?: { readonly delay: Time; readonly start: Time; readonly end: Time };
  /** What the firing makes true or false, or would have. */
  readonly literals: readonly { readonly atom: Atom; readonly truth: boolean }[];
}

/** A model that went wrong in mid-run, with the trace up to that time. */
export class SimulationError extends LeadstoError {
  constructor(
    diagnostics: readonly Diagnostic[],
    readonly traceSoFar: Trace,
  ) {
    super(diagnostics);
  }
}
