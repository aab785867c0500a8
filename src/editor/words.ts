// The notation's own words, as an editor offers and explains them.
import * as keywords from '../language/syntax/keywords.js';
import { ANALYSIS_LINES } from '../model/analysis.js';
import { BUILTINS } from '../model/builtins.js';

const words = (text: string): string[] => text.split(' ');

export const AGGREGATES: ReadonlySet<string> = new Set(words('sum product count avg min max argmin argmax'));

/** An example and its meaning. */
type Help = readonly [example: string, meaning: string];

/** Of the words that open a declaration or a line of one. */
export const OPENING_HELP: ReadonlyMap<string, Help> = new Map(
  Object.entries({
    sort: ['sort Agent = ann, bo', 'A set of names, numbers or nested terms. += adds to one.'],
    param: ['param rate = 0.3 in 0 to 1', 'A parameter, with its range or choices.'],
    set: ['set rate = 0.5', 'Another value for a parameter.'],
    time: ['time 0 to 50 step 0.5', 'The span of a run, and the step dt.'],
    lambda: ['lambda 0.5', 'Fixes every delay at e + lambda * (f - e).'],
    state: ['state busy(Agent), mood(Agent): real', 'States, without a value and with one.'],
    open: ['open state wet', 'Unknown, rather than false, when nothing is said.'],
    closed: ['closed on(lamp, _)', 'Puts some atoms of an open state in the closed world.'],
    persistent: ['persistent state health(Agent): real', 'Keeps its truth or value until the next effect on it.'],
    input: ['input state order(Unit)', 'Comes from recorded data or from a program.'],
    function: ['function gap(A, B) = abs(x(A) - x(B))', 'It may read states, and may not call itself.'],
    use: ['use awareness, "world.leadsto"', 'Brings in a file of the standard library, or one of yours.'],
    given: [
      'given p during 10 to 12 every 20',
      'Facts. They hold throughout, initially, at or from a time, or during a span.',
    ],
    rule: [
      'rule name: A ->>[e, f, g, h] C',
      'If A holds for g, then after a delay between e and f, C holds for h. The default is 0, 0, dt, dt.',
    ],
    define: ['define cheerful(A): mood(A) > 0.4', 'A state that follows from others at once.'],
    property: ['property calm: never angry(_)', 'A TTL formula or a pattern, to check on traces.'],
    relation: ['relation served: hears, answers', 'Says which properties together imply another.'],
    experiment: ['experiment trials:', 'Many runs, with what to vary, measure and expect.'],
    draw: ['draw curves "Mood": mood(_)', 'A hint for figures. It never affects a run.'],
    variant: ['variant calm: surprise = off', 'A named setting of the experiment.'],
    vary: ['vary rate = 0.1 to 0.5 by 0.1', 'Runs each of these values.'],
    sample: ['sample 50: decay in 0 to 1', 'Runs a sample of values from these ranges.'],
    repeat: ['repeat 30', 'The number of runs of each setting.'],
    measure: ['measure first_song = first time sings(_)', 'A value to take from each run.'],
    check: ['check survives', 'Records the verdict of each run.'],
    expect: ['expect survives fails in startled', 'Requires a verdict of each run.'],
    claim: ['claim survives in at least 90% of runs', 'Tests a share of the runs statistically.'],
  }),
);

const SPECIAL_BUILTINS: Readonly<Record<string, Help>> = {
  dt: ['dt', 'The step of the model.'],
  pi: ['pi', 'The number π.'],
  now: ['now', 'In a consequent: the instant of the sample, or the time at which the antecedent began to hold.'],
  period: ['period', 'In a rule on a clock: the time to the next tick.'],
  start: ['start', 'The time at which the trace starts.'],
  end: ['end', 'The time at which the trace ends.'],
  uniform: ['uniform(low, high)', 'A random draw, in a consequent or a fact.'],
  normal: ['normal(mean, deviation)', 'A random draw, in a consequent or a fact.'],
  choose: ['choose(0.2: p, 0.8: nothing)', 'One of several effects, by their weights.'],
  near: ['near(a, b, tolerance)', 'Whether two numbers differ by at most the tolerance, or else by a relative 1e-9.'],
  clamp: ['clamp(x, low, high)', 'The nearest number to x in the range.'],
  atan2: ['atan2(y, x)', 'The angle of a point, in radians.'],
  log: ['log(x)', 'The natural logarithm.'],
  count: ['count(B where hears(A, B))', 'The number of bindings.'],
};

export const BUILTIN_HELP: ReadonlyMap<string, Help> = new Map([
  ...[...AGGREGATES].map((name): [string, Help] => [
    name,
    [`${name}(mood(B) for B where hears(A, B))`, 'An aggregate over bindings. The condition is optional.'],
  ]),
  ...Object.entries(BUILTINS)
    .filter(([name]) => /^\w+$/.test(name) && name !== 'mod' && name !== 'negate')
    .map(([name, { arity }]): [string, Help] => [
      name,
      [
        `${name}(${['x', 'y', 'z'].slice(0, arity).join(', ')})`,
        AGGREGATES.has(name) ? `Also an aggregate: ${name}(mood(B) for B).` : 'A built-in function.',
      ],
    ]),
  ...Object.entries(SPECIAL_BUILTINS),
]);

export const DECLARATION_OPENERS = [...keywords.DECLARATION_WORDS, 'relation', ...Object.keys(ANALYSIS_LINES)];

/** The words that open the lines of a declaration, if it has lines, each with the form of its items. */
export function linesOf(keyword: string): ReadonlyMap<string, string> | undefined {
  const forms: Record<string, string> = { set: 'parameter', vary: 'parameter', sample: 'parameter', input: 'name' };
  for (const word of ['check', 'expect', 'claim']) forms[word] = 'property';
  const lines = (names: Iterable<string>): [string, string][] => [...names].map((name) => [name, forms[name] ?? '']);
  if (keyword === 'experiment') return new Map(lines(keywords.EXPERIMENT_WORDS));
  if (!Object.hasOwn(ANALYSIS_LINES, keyword)) return undefined;
  const own = Object.entries(ANALYSIS_LINES[keyword as keyof typeof ANALYSIS_LINES]);
  return new Map([...lines(words('set input variant repeat seed until measure check')), ...own]);
}

const IN_FORMULAS = [...keywords.RESERVED_WORDS, 'in', 'for', 'true', 'false'];
const OVER_TIME = [
  ...IN_FORMULAS,
  ...keywords.PATTERN_WORDS,
  ...words('at within until since before between after from to by settles rises falls initial final traces'),
  ...words('first last duration episodes peak lowest mean margin').map(
    (word) => `${word} ${word === 'first' || word === 'last' ? 'time' : 'of'}`,
  ),
  ...['for at least', 'up to', 'in order', 'becomes true', 'becomes false', 'is unknown at', 'is false at'],
];

/** The keywords that may stand inside a declaration. */
export function wordsInside(keyword: string): readonly string[] {
  if (keyword === 'property' || keyword === 'relation') return OVER_TIME;
  if (linesOf(keyword)) return [...OVER_TIME, ...words('holds fails runs with confidence most')];
  if (keyword === 'rule') return [...IN_FORMULAS, ...words('every while when after nothing'), 'each step'];
  if (keyword === 'given') return [...IN_FORMULAS, ...words('initially at from during to every')];
  if (keyword === 'draw')
    return words(
      'title hide order timeline curves plane graph label path marker circle cells showing nodes edges controls ' +
        'button hold click key name time',
    );
  if (keyword === 'use') return ['for', 'as', 'with'];
  if (keyword === 'time') return ['to', 'step'];
  return keyword === 'define' || keyword === 'function' ? IN_FORMULAS : ['in', 'to'];
}

const keywordsByDeclaration = new Map<string, ReadonlySet<string>>();

/** Whether a word may be the notation's own in a declaration. Most such words can also be names. */
export function mayBeKeyword(word: string, keyword: string): boolean {
  let found = keywordsByDeclaration.get(keyword);
  if (!found) {
    const all = [...wordsInside(keyword), ...keywords.RESERVED_WORDS, ...keywords.BUILTIN_SORTS];
    keywordsByDeclaration.set(keyword, (found = new Set(all.flatMap(words))));
  }
  return found.has(word);
}
