export interface Infix {
  readonly priority: number;
  /** The loosest operator that may stand unbracketed on the right. */
  readonly right: number;
}

export const LOOSEST = 1200;

function infix(priority: number, nests: 'left' | 'right', names: string): [string, Infix][] {
  return names.split(' ').map((name) => [name, { priority, right: nests === 'right' ? priority : priority - 1 }]);
}

/** Prolog's table, except that `:` binds tightest, comparisons chain, and `|` may stand in an argument. */
export const INFIX: ReadonlyMap<string, Infix> = new Map([
  ...infix(LOOSEST, 'left', ':- -->'),
  ...infix(1100, 'right', ';'),
  ...infix(1050, 'right', '-> *->'),
  ...infix(1000, 'right', ','),
  ...infix(995, 'left', '|='),
  ...infix(990, 'right', '|'),
  ...infix(700, 'left', '< > =< <= >= = \\= == \\== =:= =\\= is =.. @< @> @=< @>= =@= \\=@='),
  ...infix(500, 'left', '+ - /\\ \\/ xor'),
  ...infix(400, 'left', '* / // mod rem div rdiv << >>'),
  ...infix(200, 'right', '** ^'),
  ...infix(100, 'right', ':'),
]);

export const PREFIX: ReadonlyMap<string, number> = new Map([
  [':-', LOOSEST],
  ['?-', LOOSEST],
  ['dynamic', 1150],
  ['discontiguous', 1150],
  ['initialization', 1150],
  ['multifile', 1150],
  ['\\+', 900],
  ['not', 900],
  ['-', 200],
  ['+', 200],
  ['\\', 200],
  ['@', 200],
]);
