// Small models that mix every feature, as text. Equal seeds give equal models.
import { dice } from './dice.js';

const TIMINGS = [
  '0,0,1,1',
  '0,0,1,1',
  '1,1,1,1',
  '0,0,0.5,1',
  '0.5,2,1,2',
  '0,0,2,1',
  '1,1,0,0',
  '0,1,0.3,0.7',
  '0,0,1,3',
];

export function randomClassicModel(seed, size = 3) {
  const { below, pick, several } = dice(seed);
  const node = `between(0, ${size - 1})`;
  const time = () => pick(below(10), below(10), below(20) / 2, below(100) / 10);
  const atom = (name, variables) => {
    const arg = () => pick(...variables, ...variables, below(size));
    if (name === 'flag') return name;
    return name === 'link' ? `link(${arg()}, ${arg()})` : `${name}(${arg()})`;
  };
  const condition = (names, variables, depth = 0) => {
    const inner = (more = []) => condition(names, [...variables, ...more], depth + 1);
    const local = `k${depth}`;
    return pick(
      ...Array(depth * 3 + 3).fill(() => atom(pick(...names), variables)),
      () => `not(${atom(pick(...names), variables)})`,
      () => `not(${inner()})`,
      () => `or(${inner()}, ${inner()})`,
      () => `exists([${local}:${node}], and(link(${pick(...variables)}, ${local}), ${inner([local])}))`,
      () => `forall([${local}:${node}], or(not(link(${local}, ${pick(...variables)})), ${inner([local])}))`,
      () => `${pick(...variables)} ${pick('<', '\\=', '>=')} ${pick(...variables, 1)}`,
      () => `${pick('p', 'q')}(${pick(...variables)}+1)`,
    )();
  };
  const fact = () => {
    const from = time();
    const range = `range(${from}, ${from + pick(0.5, 1, 2, 5, 20)})`;
    const what = pick(
      [`[]`, atom(pick('p', 'q', 'link', 'flag', 'o'), [0])],
      [`[i:${node} ${pick('<', '>')} ${below(size)}]`, atom(pick('p', 'q', 'link'), ['i'])],
      [`[i:${node}]`, `link(i, (i*${1 + below(3)}+${below(size)}) mod ${size})`],
      [`[]`, `not(o(${below(size)}))`],
    );
    return below(4) ? `interval(${what[0]}, ${range}, ${what[1]}).` : `periodic(${what[0]}, ${range}, 3, ${what[1]}).`;
  };
  const rule = () => {
    const variables = pick(['i'], ['i', 'j']);
    // Instantaneous rules read only earlier states, apart from the positive recursion of `reach`.
    const layer = pick(0, 0, 0, 1, 2);
    const names = ['p', 'q', 'link', 'flag', 'o', ...[['d1', 'd2', 'reach'], [], ['d1', 'reach']][layer]];
    const anchor = variables.length > 1 ? 'link(i, j)' : atom(pick('p', 'q'), variables);
    const head = () => atom(layer ? `d${layer}` : pick('p', 'q', 'p', 'q', 'flag', 'link'), variables);
    const then = pick(head(), head(), `and(${head()}, ${head()})`, `pxor([pxe(0.4, ${head()}), pxe(@nil, ${head()})])`);
    const declared = variables.map((name) => `${name}:${node}`).join(', ');
    const timing = layer ? pick('0,0,0,0', '0,0,0,1') : pick(...TIMINGS, 'i/2,i/2,1,1');
    const antecedent = [anchor, ...several(0, 2, () => condition(names, variables))].join(', ');
    return `leadsto([${declared}], and(${antecedent}), ${then}, efgh(${timing})).`;
  };
  const extras = [
    `leadsto([i:${node}], p(i), reach(i), efgh(0,0,0,0)).
     leadsto([i:${node}, j:${node}], and(reach(i), link(i, j)), reach(j), efgh(0,0,0,${pick(0, 0, 1)})).`,
    `interval([i:${node}], range(0, 1), level(i, i/4)).
     leadsto([i:integer, x:real], and(level(i, x), not(q(i))), level(i, x*0.5+1), efgh(${pick(...TIMINGS.slice(0, 3))})).
     leadsto([i:integer, j:integer, x:real, y:real], and(link(i, j), level(i, x), level(j, y), x > y), p(j), standard).`,
    `global_lambda(0.25).`,
  ];
  return [
    'end_time(12). cwa(p/1). cwa(q/1). cwa(link/2). cwa(flag). cwa(d1/1). cwa(d2/1). cwa(reach/1). cwa(level/2).',
    pick('', 'cwa(o(1)).'),
    ...several(5, 9, fact),
    ...several(2, 5, rule),
    ...extras.filter(() => below(2)),
  ].join('\n');
}

export function randomModel(seed, size = 3) {
  const { below, pick, several } = dice(seed);
  const time = () => pick(below(8), below(8), below(16) / 2, below(80) / 10);
  const truth = (who) =>
    pick(
      `p(${who})`,
      `not p(${who})`,
      `q(${who})`,
      `kept(${who})`,
      `not kept(${who})`,
      `stock(${who}) > 1`,
      `level(${who}) < 2`,
    );
  const aggregate = (reads) =>
    `${pick('sum', 'avg', 'min', 'max', 'argmax', 'argmin')}(${reads}(J) for J where link(${pick('I, J', 'J, I')})${pick('', ` and ${truth('J')}`)})`;
  const amount = () =>
    pick(
      aggregate(pick('level', 'stock')),
      `(${aggregate('level')} otherwise 1)`,
      `count(J where link(I, J) and ${truth('J')})`,
      `(if ${truth('I')} then 1 else level(I))`,
      `(stock((I + 1) mod ${size}) otherwise 2)`,
      'count(J where p(J))',
      '1',
    );
  const drawn = () =>
    pick('uniform(0, 1)', 'normal(I, 2)', 'exp(normal(0, uniform(0, 1)))', 'max(uniform(-1, 1), 0) ^ 1.5', 'sin(now)');
  const fact = () => {
    const from = time();
    const when = pick(
      `during ${from} to ${from + pick(0.5, 1, 3)}${pick('', ' every 4')}`,
      `from ${from}`,
      `at ${from}`,
    );
    return pick(
      `given p(${below(size)}) ${when}`,
      `given forall I: Node where I mod 2 = ${below(2)}: p(I) ${when}`,
      `given link(${below(size)}, ${below(size)}) ${when}`,
      `given forall I: Node: link(I, (I * 2 + ${below(size)}) mod ${size}) ${pick(when, '')}`,
    );
  };
  const clock = () =>
    pick(
      'every 1',
      'every 0.7',
      'every 0.5 + I / 4 while I in Node',
      'every 1 + stock(I) mod 1 while p(I)',
      'when p(I)',
    );
  const rules = [
    `rule flow: level(I) = X and Y = ${amount()} ->> level(I) = X / 2 + Y / 4`,
    `rule mix: mixed(I) = X and Y = ${amount().replaceAll('level', 'mixed')} otherwise 0 ->> mixed(I) = X / 2 + Y / 4 + 1`,
    `rule fill ${clock()}: stock(I) = X and Y = ${amount()} ->> stock(I) = X / 2 + Y + ${pick(0, 'uniform(0, 1)', 'now / 8')}`,
    `rule slow every 0.5 + I / 4 while I in Node: period > 0.6 ->> q(I)`,
    `rule keep ${clock()}: ${truth('I')} and I in Node ->> (if p(I) then kept(I) else not kept(I))${pick('', ' after 0.3')}`,
    `rule pulse ${clock()}: link(I, J) and ${truth('J')} ->> q(J)${pick('', ' after 0.2 for 2')}`,
    `rule gamble each step: ${truth('I')} and I in Node ->> choose(1: q(I), 2: nothing)`,
    `rule spread: ${truth('I')} and link(I, J) ->>[${pick(...TIMINGS)}] p(J)`,
    `rule watch: I in Node and ${amount()} > 1 ->>[${pick(...TIMINGS)}] q(I)`,
    `define shown(I) = ${amount()}: I in Node`,
    `define height(I) = (max(height(J) for J where link(J, I) and J < I) otherwise 0) + ${amount()}: I in Node`,
    `define marked(I): q(I) or (exists J: link(J, I) and J < I and ${pick('', 'not ')}marked(J) and ${truth('J')})`,
    `rule jitter ${clock()}: I in Node and ${truth('I')} ->> noise(I) = ${drawn()} * ${drawn()} + ${amount()}`,
    `rule scatter: p(I) ->>[${pick(...TIMINGS)}] if ${drawn()} > 0.5 then q(floor(uniform(0, ${size + 1}))) else q(I)`,
    `rule climb: rung(I) = R ->> rung(I) = R + ${pick(1, 0.5, '(if p(I) then 1 else -1)', 'round(normal(0, 1))')}`,
    `rule shift: p(I) ->> q(I ${pick('+', '-')} 1) and link(I, (I * I + 1) mod ${size + 1})`,
    `rule peek: link(I, J) and level((I + J) mod ${size}) > 1 and ${truth(`floor(${size} / (J + 1))`)} ->> q(J)`,
    `define wins(I): exists J: link(I, J) and J > I and ${truth('J')} and not wins(J)`,
  ];
  return [
    `sort Node = 0 to ${size - 1}`,
    `time 0 to 10 step ${pick(1, 0.5)}`,
    'state p(Node), q(Node), link(Node, Node), wins(Node), level(Node): real, mixed(Node): real, shown(Node): real, height(Node): real',
    'persistent state kept(Node), marked(Node), stock(Node): real, noise(Node): real',
    'state rung(Node): 0 to 3',
    'given rung(I) = 1 initially',
    'given level(I) = I / 2, mixed(I) = I, stock(I) = uniform(0, 2) initially',
    ...several(3, 7, fact),
    ...rules.filter(() => below(3)),
  ].join('\n');
}
