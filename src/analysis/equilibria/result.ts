import type { Settings } from '../../model/experiment.js';
import type { Note } from '../notes.js';

export interface Equilibrium {
  /** With `vary`, the value of that parameter. */
  readonly settings?: Settings;
  /** By state, such as `level(x1)`. */
  readonly values: Readonly<Record<string, number>>;
  /** Small departures die out. In a continuum, those that lead off it do. */
  readonly stable: boolean;
  /** The largest change that one step makes. */
  readonly residual: number;
  /** The largest modulus among the eigenvalues of the step's Jacobian, without those along a continuum. */
  readonly radius: number;
  /** That modulus is 1, as nearly as can be told, so it does not settle stability. */
  readonly marginal?: true;
  /** This is one point of infinitely many, which differ in these states. */
  readonly continuum?: { readonly dimension: number; readonly states: readonly string[] };
}

/** A peak or a trough of a state in the run. */
export interface StationaryPoint {
  readonly state: string;
  readonly time: number;
  readonly kind: 'maximum' | 'minimum';
  readonly value: number;
  /** To its next value. */
  readonly change: number;
  /** Of a node of the networks library: its aggregated impact, and that less its level. */
  readonly aggregated: number | null;
  readonly deviation: number | null;
}

export interface EquilibriaResult {
  readonly version: 1;
  /** The moment at which all else is held. */
  readonly at: number;
  /** The states that follow difference equations, with their values in the run at that moment. */
  readonly run: Readonly<Record<string, number>>;
  readonly starts: number;
  readonly vary?: { readonly name: string; readonly values: readonly number[] };
  /** The nearest to the run comes first. */
  readonly equilibria: readonly Equilibrium[];
  readonly stationaryPoints: readonly StationaryPoint[];
  readonly notes: readonly Note[];
}
