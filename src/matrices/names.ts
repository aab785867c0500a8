import { DECLARATION_WORDS, JOINING_WORDS, PATTERN_WORDS, RESERVED_WORDS } from '../language/syntax/keywords.js';
import type { Captions } from './captions.js';

const [LONGEST, LONGEST_IN_PARAMETER] = [36, 16];

/** What would read as something else: words of the notation, and the names without arguments that the model has. */
const TAKEN = [
  ...[...DECLARATION_WORDS, ...JOINING_WORDS, ...PATTERN_WORDS, ...RESERVED_WORDS],
  ...'real integer any trace true false nothing now period dt pi start end step initially during every'.split(' '),
  ...'first last duration episodes peak lowest mean initial final margin no unknown fit search relation'.split(' '),
  ...'clip yes end_time step_size default_speed id complementid product coproduct clipping'.split(' '),
  ...'reads_time keeps_time step_end first_step_end later_step_end'.split(' '),
];

/** Gives the states and parameters of a model names that differ from each other. */
export class Names {
  readonly states: readonly string[];
  private readonly taken = new Set(TAKEN);

  constructor(count: number, captions: Captions) {
    const wanted = Array.from({ length: count }, (_, state) => nameFrom(captions[state] ?? ''));
    for (let state = 0; state < count; state++) this.taken.add(numbered(state));
    this.states = wanted.map((name, state) => {
      if (!name || name === numbered(state)) return numbered(state);
      const isFree = !this.taken.has(name) && wanted.indexOf(name) === wanted.lastIndexOf(name);
      return this.take(isFree ? name : `${name}_${numbered(state)}`);
    });
  }

  /** `weight_x4_x3`, `speed_urge`. A state with a long name goes by its number. */
  parameter(role: string, ...states: number[]): string {
    const short = (state: number): string =>
      this.states[state].length > LONGEST_IN_PARAMETER ? numbered(state) : this.states[state];
    return this.take([role, ...states.map(short)].join('_'));
  }

  private take(wanted: string): string {
    let name = wanted;
    for (let copy = 2; this.taken.has(name); copy++) name = `${wanted}_${copy}`;
    this.taken.add(name);
    return name;
  }
}

function numbered(state: number): string {
  return `x${state + 1}`;
}

/** `W_{srs,ps}` gives `w_srs_ps`. What follows a dash or a colon explains the name, and is no part of it. */
function nameFrom(caption: string): string {
  const [head] = caption.normalize('NFC').split(/\s[-–—=]\s|:\s|\s\(|\s*%/);
  const words = head.toLowerCase().match(/[\p{Ll}\p{Lo}\d]+/gu) ?? [];
  while (words.length > 1 && words.join('_').length > LONGEST) words.pop();
  return words.join('_').replace(/^(?=\d)/, 'n');
}
