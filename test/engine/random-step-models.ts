// Models that move in step, as people write them, with whatever may disturb that. Equal seeds give equal models.
import { dice } from './dice.js';

const OTHER_TIMINGS = ['0.3,0.3,2.5,1.7', '0,0,2,1', '1,1,1,1', '0,2,1,1', '2,2,0,0', '0,0,0,1', '0,0,1,3'];

/** Agents with levels, on a network and in a plane. With 100 or more, `sees` is not stored. */
export function randomStepModel(seed, size = 4, end = 8) {
  const { below, pick, several } = dice(seed);
  const dt = pick(1, 0.5, 0.25);
  const rarely = (text, otherwise = '') => (below(12) === 0 ? text : otherwise);
  const time = () => below(end / dt) * dt + Number(rarely(0.1, 0));
  const when = (from = time()) =>
    pick(`during ${from} to ${from + pick(1, 2, 3)}${pick('', ' every 4')}`, `from ${from}`, `at ${from}`);
  const isKept = below(2) === 1;
  const clock = isKept
    ? pick(' every dt', ' every dt', ' every dt', '', ' each step')
    : pick('', '', ' every dt', ' each step');
  const truth = (who) =>
    pick(
      `on(${who})`,
      `not on(${who})`,
      `x(${who}) > 0.5`,
      `pulse`,
      `high(${who})`,
      `not high(${who})`,
      `mode(${who}) = calm`,
      `(alive(${who}) or pulse)`,
      `(exists K: link(K, ${who}) > 0 and alive(K))`,
      `(forall K where link(K, ${who}) > 0: x(K) > 0.2)`,
      `${who} mod 2 = 0`,
    );
  const near = () =>
    pick(
      'sees(I, J)',
      'apart(I, J) < 2 and J != I',
      'abs(px(I) - px(J)) <= radius',
      'px(J) > px(I) - 1 and px(J) < px(I) + radius',
      '(px(I) - px(J)) ^ 2 + (py(I) - py(J)) ^ 2 < radius ^ 2',
      'hypot(ring(px(I) - px(J)), ring(py(I) - py(J))) < radius',
      'J in Node and abs(I - J) <= 1',
      'J != I and mode(J) = mode(I)',
      'J > I and x(J) = x(I)',
    );
  const operator = () => pick('sum', 'sum', 'avg', 'min', 'max', 'product', 'argmax', 'argmin');
  const amount = () =>
    pick(
      () => `(${operator()}(W * x(J) for J, W where link(J, I) = W${pick('', ` and ${truth('J')}`)}) otherwise 0)`,
      () => `(${operator()}(x(J) for J where ${near()}${pick('', ` and ${truth('J')}`)}) otherwise 1)`,
      () => `sum(V for V, J where x(J) = V and J != I)`,
      () => `sum(x(J) / (1 + abs(I - J)) for J where J != I)`,
      () => `count(J where ${near()}) / 4`,
      () => `count(J, K where link(J, K) > 0 and ${truth('K')}) / 9`,
      () => `x((I + 1) mod ${size})`,
      () => `count(D: -1 to 2 where D != 0 and ${truth(pick('(I + D)', `((I + D + ${size}) mod ${size})`))}) / 3`,
      () => `sum(x(I + D) for D: integer where D = 1 or D = -2)`,
      () => `sum(x(J) for J where side(J) = side(I) and ${near()})`,
      () =>
        `(${operator()}(x(J) for J where ${pick('side(J) = side(I)', 'mode(J) = mode(I)', 'side(J) = 1 - side(I)')} and ${truth('J')}) otherwise 0)`,
      () => `(x(I + 1) otherwise gain)`,
      () => `(x(friend(I)) otherwise 0)`,
      () => `(if ${truth('I')} then gain else x(I))`,
      () => `(if degree(I) = 0 then 0 else x(I) / degree(I))`,
      () => `(if pulse and I > 0 then 1 / I else 0)`,
      () => `(height(I) otherwise 0) / 4`,
      () => `(echo(I) otherwise 0) + (noise(I) otherwise 0) + (logged(I) otherwise 0)`,
      () => `(drive otherwise 0) * cos(I * gain)`,
      () => rarely('1 / (x(I) - x(0) + I - 1)', 'mean'),
    )();
  const chance = () => pick('', '', '', ' + uniform(0, 0.1)', ' + normal(0, gain)', rarely(' + now / 9'));
  const rules = [
    `rule fly: px(I) = X and py(I) = Y ->> px(I) = (X + 0.7 * cos(I)) mod 10 and py(I) = (Y + x(I)) mod 10`,
    `rule life${pick('', ' every dt')}: I in Node and N = count(J where link(J, I) > 0 and alive(J)) and (N = 1 or ${truth('I')}) ->> alive(I)`,
    `rule moods every dt: ${truth('I')} and mode(I) = M ->> ${pick('if M = calm then mode(I) = wild else mode(I) = calm', 'choose(1: mode(I) = calm, x(I) * x(I) + 1: mode(I) = wild)')}`,
    `rule marks${pick('', ' every dt')}: x(I) = X ->> if X > 0.6 then marked(I) else not marked(I)`,
    `rule visits every dt: friend(I) = J and x(I) > 0.4 ->> visited(J)`,
    `rule tells: x(I) > 0.4 ->> forall J where link(I, J) > 0: ${pick('told(J)', 'choose(1: told(J), 1: nothing)')}`,
    `rule echoes: x(I) = X ->>[${pick('dt, dt, dt, dt', '2, 2, 0, 0', '2, 2, dt, dt', pick(...OTHER_TIMINGS.slice(0, 3)))}] echo(I) = X`,
    `rule noises${pick(' every dt', ' each step', '')}: on(I) or x(I) > 0.7 ->> noise(I) = uniform(0, 1)`,
    `rule counts: tally = N ->> tally = ${pick('N + 1', 'min(N + 1, 5)', '(N + 1) mod 3')}`,
    `rule watches: I in Node and ${amount()} > 0.5 ->>[${pick(...OTHER_TIMINGS)}] ${pick('seen(I)', 'seen(I)', rarely('on(I)', 'seen(I)'))}`,
    `rule logs ${pick('every 1.5', 'every 2 * dt', 'when x(I) > 0.6', 'every 1 + abs(x(I)) mod 1 while high(I)')}: x(I) = X and ${truth('I')} ->> logged(I) = X`,
    `rule pairs: sees(I, J) and I < J and J < 4 ->>[0, 0, 2, 1] seen(I)`,
    `define friend(I) = argmax(x(J) for J where link(J, I) > 0): I in Node`,
    `define height(I) = x(I) + (max(height(J) for J where link(J, I) > 0 and J < I) otherwise 0) / 2`,
    `define reached(I): high(I) or (exists J: link(J, I) > 0 ${pick('', 'and J < I')} and reached(J))`,
    `define noted(I): ${pick('high(I)', 'reached(I)')}`,
  ];
  return [
    `sort Node = 0 to ${size - 1}`,
    'sort Mode = calm, wild',
    `param gain = ${pick(0.3, 0.8)}\nparam radius = ${size > 30 ? 0.6 : 3}`,
    `time 0 to ${end} step ${dt}`,
    `${isKept ? 'persistent ' : ''}state x(Node): real`,
    'state link(Node, Node): real, on(Node), pulse, drive: real, high(Node), alive(Node), sees(Node, Node), seen(Node)',
    `state echo(Node): real, noise(Node): real, height(Node): real, mean: real, friend(Node): Node, tally: ${rarely('0 to 5', 'integer')}`,
    'state told(Node), visited(Node), reached(Node), px(Node): real, py(Node): real, side(Node): 0 to 1',
    'given side(I) = I mod 2',
    'persistent state mode(Node): Mode, marked(Node), noted(Node), logged(Node): real',
    `given x(I) = ${pick('(I * 0.37) mod 1', 'uniform(0, 1)')}, mode(I) = calm, tally = 0, alive(1) initially`,
    `given forall I: Node, K: 1 to 2 where I != 1: link((I * 3 + K) mod ${size}, I) = K / 4`,
    'function apart(a, b) = sqrt((px(a) - px(b)) ^ 2 + (py(a) - py(b)) ^ 2)',
    'function ring(d) = min(abs(d), 10 - abs(d))',
    'function degree(i) = count(J where link(J, i) > 0)',
    'define sees(A, B): A != B and hypot(px(A) - px(B), py(A) - py(B)) < radius',
    'define high(I): x(I) > 0.5\ndefine mean = avg(x(I) for I)',
    `rule flow${clock}: x(I) = X and Y = ${amount()} and Z = ${amount()} ->> x(I) = ${pick('X / 2 + tanh(Y - Z) / 2', 'round(2 * tanh(Y + Z)) / 2')}${chance()}`,
    ...several(1, 4, () =>
      pick(
        `given on(${below(size)}) ${when()}`,
        `given forall I: Node where I mod 3 = ${below(3)}: on(I) ${when()}`,
        `given pulse ${when()}`,
        `given alive(${below(size)}) ${when()}`,
        `given link(1, 1) = 0.5 ${when()}`,
        `given marked(0) ${when()}`,
        rarely(`given x(0) = 0.5 at ${time()}`, `given drive = 0.5 ${when()}`),
      ),
    ),
    ...((chosen) => [
      `given px(I) = (I * 6.18) mod 10, py(I) = (I * 4.14) mod 10${chosen.includes(rules[0]) ? ' initially' : ''}`,
      ...chosen,
    ])(rules.filter(() => below(2))),
  ].join('\n');
}

/** The same in the classic notation, which declares neither values nor sorts. */
export function randomClassicStepModel(seed, size = 3) {
  const { below, pick } = dice(seed);
  const node = `between(0, ${size - 1})`;
  const rules = [
    `leadsto([i:integer, x:real], and(level(i, x), x > 0.6), high(i), efgh(${pick('0,0,1,1', ...OTHER_TIMINGS)})).`,
    `leadsto([i:integer, x:real], and(level(i, x), done), final(i, x), ${pick('standard', 'unit')}).`,
    `leadsto([n:integer], count(n), count(n+1), ${pick('standard', 'unit')}).`,
    `leadsto([i:${node}], and(token(i), not(high(i))), token((i+1) mod ${size}), standard).`,
    `leadsto([i:integer, x:real], level(i, x), pxor([pxe(0.5, lucky(i)), pxe(@nil, ${pick('plain(i)', 'not(lucky(i))')})]), standard).`,
    `leadsto([i:integer, x:real, y:real], and(level(i, x), level(0, y), x > y), ahead(i), efgh(0,0,0,0)).`,
    `interval([], range(${7 + below(2)}, 9), ${pick('count(7)', 'level(0, 0.5)', 'token(1)', 'not(level(0, 9))')}).`,
  ];
  return [
    `end_time(10). ${pick('cwa(_).', 'cwa(high/1).')}`,
    `interval([i:${node}], range(0, 1), level(i, i/3)). interval([], range(0, 1), and(count(0), token(0))).`,
    `interval([i:${node}], range(0, ${pick(9, 10)}), wired(i, (i+1) mod ${size}, 0.4)). interval([], range(8, 9), done).`,
    `periodic([], range(0, 2), 4, drive(1.0)). periodic([], range(2, ${pick(4, 4, 4, 3.5)}), 4, drive(0.0)).`,
    `leadsto([i:integer, j:integer, w:real, x:real, y:real, s:real], and(wired(i, j, w), level(i, x), level(j, y), drive(s)),`,
    `  level(i, x*0.5+w*y+s/4), standard).`,
    ...rules.filter(() => below(2)),
  ].join('\n');
}

/** A few numbers and a few agents, as in a model that is swept or fitted. */
export function randomSmallModel(seed) {
  const { below, pick } = dice(seed);
  const isKept = below(3) === 0;
  const clock = isKept ? ' every dt' : pick('', '', ' every dt', ' each step');
  const term = () =>
    pick(
      'a',
      'b',
      'gain',
      '(if a > b then 1 else -1)',
      '(if high then b else gain)',
      '(if pulse then 1 else 0)',
      '(gap otherwise 0)',
      'sum(x(I) for I)',
      '(max(x(I) for I where x(I) < a) otherwise 0)',
      'count(I, J where abs(x(I) - x(J)) < gain) / 9',
      '(if flag then 0.5 else 0)',
      '(jolt otherwise 0)',
    );
  const chance = () => pick('', '', '', ' + uniform(0, 0.1)');
  const rules = [
    `rule spread: x(I) = X ->> x(I) = ${pick('X', 'round(4 * X) / 4')} + (${term()} * cos(I + a) - X) * dt${chance()}`,
    `rule flags every dt: a = A ->> if A > ${term()} then flag else not flag`,
    `rule jolts${pick('', ' each step')}: b > 0.2 ->> jolt = uniform(0, 1)`,
    `rule watches: ${term()} > 0.4 and a > 0 ->>[${pick(...OTHER_TIMINGS)}] seen`,
    `rule notes when b > 0.3: noted = a`,
    `define gap = a - b: ${pick('true', 'a > b')}`,
    'define high: a > 0.5',
    'define above(I): x(I) > b',
    `given pulse during 1 to ${pick(2, 2.5)} every 4`,
    `given a = 0.25 ${isKept ? 'at 3' : 'at 40'}`,
  ];
  const chosen = rules.filter(() => below(2));
  return [
    `sort Node = 0 to ${below(3)}`,
    `param gain = ${pick(0.3, 0.8)}`,
    `time 0 to ${pick(9, 40)} step ${pick(0.25, 0.125)}`,
    `${isKept ? 'persistent ' : ''}state a: real, b: real`,
    'state x(Node): real, gap: real, jolt: real, high, above(Node), pulse, seen',
    'persistent state flag, noted: real',
    `given a = 0.9, b = 0.1 initially\ngiven x(I) = I / 2${chosen.includes(rules[0]) ? ' initially' : ''}`,
    `rule turn${clock}: a = A and b = B ->> a = ${pick('A', 'round(8 * A) / 8')} + (tanh(${term()}) - 2 * B) * dt${chance()}`,
    `  and b = ${pick(`B + (A - B * ${pick(0.1, 2)}) * dt`, `max(0, min(1, ${term()}))`)}`,
    ...chosen,
  ].join('\n');
}

/** Takes out the draws, and the rules of other timing that listen to what is in step. It may add other uses of `gain`. */
export function withoutObstaclesToRerun(text, seed) {
  const { pick } = dice(seed);
  const further = pick(
    '',
    '',
    '',
    'given pulse during 6 to 7 + round(gain)',
    'state cue\ngiven cue during 0 to 5\nrule cues: cue and gain > 0.4 ->>[1, 1, 1, 1] pulse',
    'state cue\ngiven cue during 0 to 5\nrule cues: cue ->>[1, 1, 2, 1] pulse',
    'state copy: real\ngiven copy = gain',
  );
  const kept = text
    .replace(/^(rule (watches|notes|logs|pairs|echoes|noises|jolts|tells|moods)|define (noted|reached)).*$/gm, '')
    .replace(/ \+ (uniform|normal)\(.*?\)/g, pick(' + gain / 9', ' + gain * now / 99'))
    .replace('x(I) = uniform(0, 1),', pick('x(I) = I / 4,', 'x(I) = I / 4,', 'x(I) = I * gain,'));
  return `${kept}\n${further}`;
}
