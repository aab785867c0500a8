/** A combination function of the MATLAB template, and the member of `Combination` that stands for it. */
export interface CombinationFunction {
  readonly number: number;
  /** The template's. */
  readonly name: string;
  readonly member: string;
  /** The standard library that has it, if that is not `networks` itself. */
  readonly library?: string;
  readonly parameters: readonly string[];
  /** It tells its impacts apart, counts the zeros that pad them, or splits them into halves. */
  readonly reads?: 'order' | 'padding' | 'halves' | 'order and padding';
}

const LOGISTIC = ['steepness', 'threshold'];
const LEARNING = ['persistence'];
const BONDING = ['modulation', 'tipping_point'];
const CYCLE = ['period', 'switch_time'];

type Entry = [number, string, readonly string[], CombinationFunction['reads']?, member?: string];

const ENTRIES: Entry[] = [
  [1, 'eucl', ['order', 'scale'], undefined, 'euclidean'],
  [2, 'alogistic', LOGISTIC, undefined, 'advanced_logistic'],
  [3, 'hebb', LEARNING, 'order', 'hebbian'],
  [4, 'scm', ['modulation'], 'order'],
  [5, 'slhomo', BONDING, 'order'],
  [6, 'sqhomo', BONDING, 'order'],
  [7, 'alhomo', BONDING, 'order'],
  [8, 'aqhomo', BONDING, 'order'],
  [9, 'sconnhebb', LEARNING, 'order'],
  [10, 'srconnhebb', LEARNING, 'order'],
  [11, 'srstateshebb', LEARNING, 'order'],
  [12, 'sstateshebb', LEARNING, 'order'],
  [13, 'slogistic', LOGISTIC, undefined, 'simple_logistic'],
  [14, 'cubehomo', BONDING, 'order'],
  [15, 'exphomo', BONDING, 'order'],
  [16, 'log1homo', BONDING, 'order'],
  [17, 'log2homo', BONDING, 'order'],
  [18, 'sinhomo', BONDING, 'order'],
  [19, 'tanhomo', BONDING, 'order'],
  [20, 'invtan', ['scale']],
  [21, 'id', [], 'order'],
  [22, 'complementid', [], 'order'],
  [23, 'product', [], 'padding'],
  [24, 'coproduct', []],
  [25, 'sminimum', ['scale'], 'padding'],
  [26, 'smaximum', ['scale'], 'padding'],
  [27, 'aproduct', ['balance'], 'padding'],
  [30, 'ssum', ['scale'], undefined, 'scaled_sum'],
  [31, 'adnormsum', [], 'halves'],
  [32, 'adnormeucl', ['order'], 'halves'],
  [33, 'sgeomean', ['scale']],
  [34, 's2scm', ['modulation'], 'order'],
  [35, 'stepmod', CYCLE],
  [36, 'stepmodopp', CYCLE],
  [43, 'steponce', ['start_time', 'end_time']],
];

function libraryOf(number: number): string | undefined {
  if ([1, 2, 3, 13, 21, 30].includes(number)) return undefined;
  return [35, 36, 43].includes(number) ? 'network_stimuli' : 'network_functions';
}

/** The numbers that mean the same in all copies of the template's library. */
export const COMBINATION_FUNCTIONS: readonly CombinationFunction[] = ENTRIES.map(
  ([number, name, parameters, reads, member = name]) => ({
    number,
    name,
    member,
    parameters,
    reads,
    library: libraryOf(number),
  }),
);

/** The function that a user supplies for a number that is not in the table. */
export function suppliedFunction(number: number, parameters: number): CombinationFunction {
  const name = `function_${number}`;
  const names = Array.from({ length: Math.max(2, parameters) }, (_, i) => `parameter${i + 1}`);
  return { number, name, member: name, parameters: names, reads: 'order and padding' };
}
