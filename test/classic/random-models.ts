import { dice } from './support.js';

const SORTS = {
  agent: ['ann', "'Bo'", 'where'],
  level: ['1', '2', '3'],
  thing: ['box(ann)', 'floor(2)', 'pi', '2'],
};
const DEFINITIONS = `sortdef(agent, [ann, 'Bo', where]). constant(top, 3). constant(level, between(1, top)).
sortdef(thing, [box('A':agent), floor(2), pi, 'SUBSORT'(between(2, 2))]). sortdef(peer(A), [A, ann]).
constant('Rate', 0.5). constant(lag, efgh('Rate', 'Rate', 1, 2*'Rate')). constant(boss, 'Bo').`;

/** Names that mean something in the new notation are among them. `#` stands for an argument. */
const STATES = [
  ['open', []],
  ['period', []],
  ["'Alarm'", []],
  ['open(#)', ['agent']],
  ['in(#)|has(#)', ['agent', 'thing']],
  ['count(#)', ['level']],
  ['round(#, #)', ['agent', 'level']],
  ['value(#)', ['real']],
  ['agent(#, #)', ['agent', 'real']],
];
const DELAYS = [
  'standard',
  'standard',
  'unit',
  'lag',
  'efgh(0, 2, 0.5, 1)',
  'efgh(1, 1, 0, 0)',
  "efgh(0, 0, 'Rate', 'Rate')",
  'efgh(0, 0, 2, 3)',
];

/** A small classic model that uses most of what a `.lt` file can say. */
export function randomModel(seed) {
  const { below, pick, times } = dice(seed);
  const chance = (n) => below(n) === 0;
  const ofSort = (scope, sort) => scope.filter((variable) => variable.sort === sort).map(({ name }) => name);

  function number(scope, depth) {
    const leaves = [...ofSort(scope, 'real'), ...ofSort(scope, 'level'), '1', '-2', "'Rate'"];
    if (depth === 0 || chance(3)) return pick(leaves);
    const [a, b] = times(2, () => number(scope, depth - 1));
    return pick([
      `(${a} + ${b})`,
      `(${a} - ${b})`,
      `(${a} * ${b})`,
      `(${a} mod 2)`,
      `min(${a}, ${b})`,
      `(- (${a}))`,
      `(0 + abs(${a}))`,
      `(1 * (${a}) ^ 2)`,
    ]);
  }

  function argument(scope, sort, computes) {
    const known = ofSort(scope, sort);
    if (sort === 'real') return computes ? `round(${number(scope, 2)}) mod 3` : pick([...known, '1', '2']);
    return known.length > 0 && !chance(4)
      ? pick(known)
      : pick(sort === 'agent' ? [...SORTS.agent, 'boss'] : SORTS[sort]);
  }

  const fill = ([text, sorts], make) => sorts.reduce((done, sort) => done.replace('#', () => make(sort)), text);
  const atom = (scope, computes, state = pick(STATES)) => `(${fill(state, (sort) => argument(scope, sort, computes))})`;

  function declare(scope, sort = pick(Object.keys(SORTS))) {
    const name = pick(['x', "'X'", 'agent_', "'Level'", "'a b'", 'y']);
    const unique = scope.some((variable) => variable.name === name) ? `v${scope.length}` : name;
    const [earlier] = ofSort(scope, sort);
    const dependent = { agent: `peer(${earlier})`, level: pick([`between(${earlier}, top)`, `level > ${earlier}`]) }[
      sort
    ];
    return { name: unique, sort, text: `${unique}:${earlier && dependent && chance(2) ? dependent : sort}` };
  }

  function condition(scope, depth) {
    const kind = depth === 0 ? below(3) : below(8);
    if (kind < 2) return kind === 0 ? atom(scope) : `not(${atom(scope)})`;
    if (kind === 2) return `${number(scope, 1)} ${pick(['<', '=<', '>=', '\\='])} ${number(scope, 1)}`;
    if (kind < 5) return `${pick(['and', 'or'])}(${times(2, () => condition(scope, depth - 1)).join(', ')})`;
    if (kind === 5) return `not(${condition(scope, depth - 1)})`;
    const variable = declare(scope);
    return `${pick(['forall', 'exists'])}([${variable.text}], ${condition([...scope, variable], depth - 1)})`;
  }

  function effect(scope, depth) {
    const kind = depth === 0 ? 0 : below(7);
    if (kind < 3) return atom(scope, true);
    const inner = () => effect(scope, depth - 1);
    if (kind === 3) return `and(${inner()}, ${chance(2) ? `not(denied(${argument(scope, 'agent')}))` : inner()})`;
    if (kind === 4)
      return `pxor([pxe(${pick(['0.3', "'Rate'"])}, ${inner()}), pxe(${pick(['0.25', '@nil'])}, ${inner()})])`;
    const variable = declare(scope);
    return `forall([${variable.text}], ${effect([...scope, variable], depth - 1)})`;
  }

  function rule() {
    const scope = [];
    const bind = (sort) => scope[scope.push(declare(scope, sort)) - 1].name;
    const conjuncts = times(
      1 + below(2),
      () => `(${fill(pick(STATES), (sort) => (chance(4) ? argument(scope, sort) : bind(sort)))})`,
    );
    if (chance(4)) bind();
    if (!chance(3)) conjuncts.splice(below(2), 0, condition(scope, 2));
    return `leadsto([${scope.map(({ text }) => text).join(', ')}], and(${conjuncts.join(', ')}), ${effect(scope, 2)}, ${pick(DELAYS)}).`;
  }

  function fact() {
    const scope = chance(2) ? [declare([])] : [];
    const from = below(4);
    const range = `[${scope.map(({ text }) => text)}], range(${from}, ${from + 1 + below(6) / 2})`;
    const endless = `[], range(${pick(['mininf, 3', 'mininf, maxinf', '2, maxinf'])})`;
    if (chance(6)) return `interval(${endless}, ${effect([], 1)}).`;
    return chance(4) ? `periodic(${range}, 5, ${effect(scope, 1)}).` : `interval(${range}, ${effect(scope, 1)}).`;
  }

  const closed = chance(2)
    ? ['_']
    : times(3, () =>
        pick(['open', 'open/1', 'round(ann, _)', '_|_', 'in(boss)|_', 'denied(_)', 'denied(ann)', 'count(X)']),
      );
  return [
    DEFINITIONS,
    `end_time(${8 + below(3)}). ${chance(4) ? 'start_time(1).' : ''} ${chance(4) ? "global_lambda('Rate')." : ''}`,
    ...closed.map((pattern) => `cwa(${pattern}).`),
    ...times(7, fact),
    ...times(5, rule),
    '',
  ].join('\n');
}
