import type { Pattern, PatternVariable } from './pattern.js';

/** In a hint's pattern, the place of the number to draw: `mood(A)` in a hint is `mood(A, VALUE)`. */
export const VALUE: PatternVariable = { variable: '_value' };

/** How a model would like to be drawn. Hints travel with its traces and never affect a run. */
export interface Hints {
  readonly title?: string;
  /** Atoms left out of figures. */
  readonly hidden?: readonly Pattern[];
  /** The order of the rows that one pattern matches: by their text, or by when they first hold. */
  readonly order?: 'name' | 'time';
  readonly panels?: readonly PanelHint[];
  readonly controls?: readonly ControlHint[];
}

export type PanelHint = TimePanelHint | PlaneHint | GraphHint;

/** `timeline` draws a row for each atom; `curves` draws VALUE against time. */
export interface TimePanelHint {
  readonly kind: 'timeline' | 'curves';
  readonly title?: string;
  readonly axisLabel?: string;
  readonly patterns: readonly Pattern[];
}

export interface PlaneHint {
  readonly kind: 'plane';
  readonly title?: string;
  readonly layers: readonly PlaneLayer[];
}

/**
 * The patterns of a layer are joined on their variables.
 * `path x(A), y(A)` leaves a trail and `marker x(A), y(A)` does not; `circle x(S), y(S), range(S)` adds a radius;
 * `cells gas(X, Y)` shades the unit square at its pattern's first two variables by VALUE, or fills it where it holds.
 */
export interface PlaneLayer {
  readonly kind: 'path' | 'marker' | 'circle' | 'cells';
  readonly label?: string;
  readonly patterns: readonly Pattern[];
  /** Values shown beside a path's or a marker's position, such as `health(A)`. */
  readonly showing?: readonly Pattern[];
}

/** `nodes belief(red, B)` has one variable, the node; `edges weight(B, C)` has two, from and to. */
export interface GraphHint {
  readonly kind: 'graph';
  readonly title?: string;
  readonly nodes: Pattern;
  readonly edges: Pattern;
  /** `adapts(N, Y)`: the first node lies a level above the second. So does a node above those that its term is made of. */
  readonly levels?: Pattern;
}

/**
 * How a player sets input states. A `button` acts once, a `hold` for as long as it is pressed, and a `click` where the
 * plane is clicked, which gives the variables X and Y. The player chooses the other variables.
 */
export interface ControlHint {
  readonly kind: 'button' | 'hold' | 'click';
  readonly label: string;
  /** One character in lower case, or left, right, up, down or enter. */
  readonly key?: string;
  readonly patterns: readonly Pattern[];
}
