import type { Time } from '../../core/time.js';
import type { Settings } from '../../model/experiment.js';
import type { RunCount } from '../job.js';
import type { Note } from '../notes.js';

export interface FittedParameter {
  readonly name: string;
  /** Only of a parameter that is fitted for each. */
  readonly participant?: string;
  readonly estimate: number;
  /** Null where it would mean nothing, and then `reason` says why. */
  readonly se: number | null;
  /** The 95% profile interval, cut to the range. An end is null where the data set none. */
  readonly low: number | null;
  readonly high: number | null;
  readonly reason?: string;
}

/** How near the model comes to some observations. Each residual is divided by its state's scale. */
export interface FitError {
  readonly n: number;
  readonly sse: number;
  readonly rmse: number;
  /** Null where the observations do not vary. */
  readonly r2: number | null;
}

export interface FittedObservation {
  readonly participant?: string;
  /** Such as `mood(ann)`, or a target's measure. */
  readonly state: string;
  /** A target has none. */
  readonly time?: Time;
  /** A truth value is 1 or 0, and is fitted by a probability. */
  readonly observed: number;
  readonly fitted: number | null;
  /** Observed less fitted. */
  readonly residual: number | null;
  readonly heldOut: boolean;
}

export interface FittedCurve {
  readonly participant?: string;
  readonly state: string;
  readonly times: readonly Time[];
  readonly values: readonly (number | null)[];
}

/** How one parameter came back from data that were simulated with a known value of it. */
export interface Recovery {
  readonly name: string;
  /** With a value for each participant, the mean of those. */
  readonly truth: number;
  /** The estimates: one for each data set and participant. */
  readonly n: number;
  readonly bias: number;
  readonly rmse: number;
  /** How many of the estimates had an interval, and the share of those that held the truth. */
  readonly intervals: number;
  readonly coverage: number | null;
  /** Between the participants' true and estimated values. */
  readonly correlation?: number | null;
}

/** The fit of one model. */
export interface ModelFit extends FitError {
  /** Its name among the variants, if there are several. */
  readonly variant?: string;
  readonly converged: boolean;
  /** `global` if the surface had steps or flat stretches, and a search without derivatives was made. */
  readonly method: 'local' | 'global';
  /** The runs that are averaged at each point. */
  readonly repeat: number;
  readonly logLikelihood: number | null;
  /** Null where there is no likelihood: for an exact fit, and for targets without errors. */
  readonly aic: number | null;
  readonly bic: number | null;
  readonly parameters: readonly FittedParameter[];
  /** The values that were set, and not fitted. */
  readonly settings: Settings;
  readonly correlations: readonly { first: string; second: string; participant?: string; correlation: number }[];
  /** Here the errors are in the state's own unit. */
  readonly states: readonly (FitError & { readonly state: string; readonly scale: number | null })[];
  readonly participants: readonly (FitError & { readonly participant: string })[];
  readonly heldOut?: FitError;
  readonly crossValidation?: FitError & { readonly folds: number; readonly by: 'participant' | 'time' };
  readonly observations: readonly FittedObservation[];
  readonly curves: readonly FittedCurve[];
  readonly notes: readonly Note[];
}

export interface ComparedVariant extends Pick<
  ModelFit,
  'n' | 'sse' | 'rmse' | 'r2' | 'aic' | 'bic' | 'converged' | 'parameters' | 'heldOut' | 'crossValidation'
> {
  readonly variant: string;
  /** Above the least. */
  readonly deltaAic: number | null;
  /** Akaike's weight: the variant's share of the evidence. */
  readonly weight: number | null;
}

/** With several variants, the fit is that of the one with the least AIC. */
export interface FitResult extends ModelFit, RunCount {
  readonly version: 1;
  readonly seed: number;
  readonly variants?: readonly ComparedVariant[];
  readonly recovery?: {
    readonly dataSets: number;
    /** The standard deviation of what was added to each state. */
    readonly noise: Readonly<Record<string, number>>;
    readonly parameters: readonly Recovery[];
  };
  /** It was stopped, and this is the best so far. */
  readonly interrupted?: boolean;
}
