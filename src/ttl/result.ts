import type { Diagnostic } from '../core/diagnostic.js';
import type { Pattern } from '../core/pattern.js';
import type { Term } from '../core/term.js';
import type { Time } from '../core/time.js';

/** Everything but the diagnostics is plain data, fit for JSON or for a message between threads. */
export interface CheckOutcome {
  /** By property, and then by trace. A property that has an error has none. */
  readonly results: readonly CheckResult[];
  readonly diagnostics: readonly Diagnostic[];
  /** The properties that could not be checked on some trace, each with the messages that say why. */
  readonly refused: readonly { readonly property: string; readonly messages: readonly string[] }[];
}

/** How near a verdict came to changing. Only a check that asks for margins gives these. */
export interface Margins {
  /** By how much the two sides of its comparisons of values could move. It is null where none can be given. */
  readonly margin: number | null;
  /** The bindings, the time and the comparison that decide a finite margin. */
  readonly marginAt?: Example;
  /** Why there is no margin, or which comparisons it takes as fixed. */
  readonly marginRemark?: string;
  /** Of a property with deadlines: by how much they could all be shortened. Below 0, they were missed by this much. */
  readonly timeMargin?: number | null;
  readonly timeMarginAt?: Example;
}

export interface CheckResult extends Partial<Margins> {
  readonly property: string;
  /** The name and the position of the trace, where the verdict is about one. */
  readonly trace?: string;
  readonly traceIndex?: number;
  readonly verdict: 'holds' | 'fails';
  /** It holds, and a premise of it never did. */
  readonly vacuous: boolean;
  /** It fails, and only by obligations whose deadline lies past the end of the trace. */
  readonly cutShort: boolean;
  /** Absent if no evidence was asked for. */
  readonly violations?: number;
  /** How many times the premises applied, in a property that has one and holds. */
  readonly applied?: number;
  /** Counting stopped early, so that `violations` or `applied` is a lower bound. */
  readonly atLeast?: boolean;
  /** Of a property that holds. */
  readonly premises: readonly Premise[];
  /** The earliest violations. */
  readonly counterexamples: readonly Example[];
  /** Of a property that holds: what meets an existential, and the first time that a premise applied. */
  readonly witnesses: readonly Example[];
  /** Of a property that an interlevel relation derives from others. */
  readonly relation?: Relation;
}

export interface Relation {
  /** The results, on the same trace, of the properties that should together imply it. */
  readonly children: readonly CheckResult[];
  /** They all hold, and it fails. */
  readonly refuted: boolean;
  /** The lowest failing properties that it leads down to through failing ones. Empty if it holds. */
  readonly atFault: readonly string[];
}

/** A part of a formula, and where it is written. */
export interface Quotation {
  readonly text: string;
  readonly file: string;
  readonly line: number;
  /** Offsets into the file's text. */
  readonly from: number;
  readonly to: number;
}

export interface Premise {
  /** The named properties and rules that it lies in, from the outermost. */
  readonly within: readonly string[];
  readonly formula: Quotation;
  readonly applied: number;
  /** It never applied, though it held: never within its scope, for long enough, or together with the other premises. */
  readonly heldOtherwise?: boolean;
}

export interface Binding {
  readonly name: string;
  readonly value: Term;
  /** The value is what the results call a trace. */
  readonly isTrace?: boolean;
  /** For a time in a recording with timestamps or clock times: what the clock showed, as `2024-03-01 09:30:12`. */
  readonly moment?: string;
  /** For a time, all of the stretch that the example stands for. For a classic interval, or piece, its bounds. */
  readonly during?: {
    readonly from: Time;
    readonly to: Time;
    /** Whether the stretch includes that bound. */
    readonly hasFrom: boolean;
    readonly hasTo: boolean;
    readonly isPiece?: boolean;
  };
}

export interface Example {
  readonly bindings: readonly Binding[];
  /** Where to put a cursor. */
  readonly time?: Time;
  readonly within: readonly string[];
  /** The subformula that decides the matter, and what it is under these bindings. */
  readonly formula: Quotation;
  readonly truth: 'true' | 'false' | 'unknown';
  /** The values that it compares. One that is absent is null. */
  readonly values: readonly { readonly text: string; readonly value: Term | null }[];
  readonly cutShort: boolean;
  /** One for each trace that it reads. */
  readonly views: readonly View[];
}

/** The atoms and the window of time that matter, in one trace. */
export interface View {
  readonly trace: string;
  readonly traceIndex: number;
  readonly from: Time;
  readonly to: Time;
  readonly atoms: readonly Pattern[];
}
