export interface Theme {
  readonly paper: string;
  readonly ink: string;
  readonly muted: string;
  readonly axis: string;
  readonly grid: string;
  /** Where an atom is true, and where it is false. */
  readonly holds: string;
  readonly fails: string;
  readonly series: readonly string[];
}

/** The first six series colours are from Okabe and Ito's palette for colour-blind readers. */
export const LIGHT: Theme = {
  paper: '#ffffff',
  ink: '#1c2127',
  muted: '#5b6570',
  axis: '#8d96a0',
  grid: '#e7eaee',
  holds: '#1f4e79',
  fails: '#d3dce6',
  series: ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#30363d', '#882255'],
};

export const DARK: Theme = {
  paper: '#15191e',
  ink: '#e4e8ec',
  muted: '#a0aab5',
  axis: '#6a7480',
  grid: '#272e36',
  holds: '#7db7e8',
  fails: '#35414e',
  series: ['#4aa3e0', '#f0803c', '#2fc39a', '#e096c0', '#f2bd45', '#a5dcfa', '#d5dae0', '#b48cf2'],
};

const COLOUR_NAMES = ['blue', 'red', 'green', 'pink', 'orange', 'cyan', 'black', 'purple'];

/** Dashes tell curves apart in greyscale. Five of them and eight colours repeat only after forty curves. */
const DASHES = [undefined, '5 3', '1.5 1.5', '7 2 1.5 2', '2.5 2.5'];

export interface Stroke {
  readonly stroke: string;
  readonly 'stroke-dasharray'?: string;
  readonly [attribute: string]: string | number | undefined;
}

export function strokeOf(theme: Theme, index: number): Stroke {
  return {
    stroke: theme.series[index % theme.series.length],
    'stroke-dasharray': DASHES[index % DASHES.length],
    'stroke-width': 1.3,
    'stroke-linejoin': 'round',
  };
}

/** A place in the palette for each name. One that is a colour's name gets that colour: `red` in blue would mislead. */
export function paletteIndexes(names: readonly string[]): number[] {
  const named = names.map((name, i) => (names.indexOf(name) === i ? COLOUR_NAMES.indexOf(name) : -1));
  let next = 0;
  return named.map((index) => {
    if (index >= 0) return index;
    while (named.includes(next)) next++;
    return next++;
  });
}
