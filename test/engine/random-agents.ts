// Models whose agents change at times of their own, with aggregates and recursions over them.
import { dice } from './dice.js';

export function randomAgentModel(seed, size, end) {
  const { below, pick, several } = dice(seed);
  const truth = (who) =>
    pick(
      `on(${who})`,
      `on(${who})`,
      `not on(${who})`,
      `busy(${who})`,
      `(on(${who}) or busy(${who}))`,
      `(on(${who}) and not busy(${who}))`,
      `load(${who}) > 1`,
      `(on(${who}) and open)`,
      `(exists V: link(${who}, V) and on(V))`,
    );
  const item = () =>
    pick(
      'W',
      'load(W)',
      'load(W) / 4',
      '(if busy(W) then 2 else -1)',
      '(load(W) otherwise 5)',
      'W * 0.1',
      '6 / load(W)',
    );
  const fold = (where) =>
    pick(
      `count(W where ${where})`,
      `count(W, V where ${where} and link(W, V) and ${truth('V')})`,
      `${pick('sum', 'sum', 'avg', 'min', 'max')}(${item()} for W where ${where} and load(W) != 0)`,
      `${pick('sum', 'min', 'max')}(${pick('W', 'W / 2', '0 - W')} for W where ${where})`,
    );
  const rules = [
    `define total = ${fold(truth('W'))}`,
    `define staff(T) = ${fold(`${pick('team(W) = T', 'W mod 3 = T')} and ${truth('W')}`)}: T in Team`,
    `define around(A) = ${fold(`link(A, W) and ${truth('W')}`)}: A in Agent`,
    `rule survey every 0.9: X = ${fold(truth('W'))} ->> seen = X`,
    `rule alert: ${fold(truth('W'))} > 2 ->>[0, 0, 0.1, 0.2] alarm`,
    `define top(A): on(A) and count(W where load(W) > load(A)) ${pick('<', '<=', '=', '>=')} ${below(4)}`,
    `define low(A): A in Agent and 2 <= sum(if load(W) < load(A) then 1 else 0 for W where on(W))`,
    `rule flip every 0.5 + A / 16 while A in Agent: load(A) = (load(A) + A) mod 4`,
    `rule call: on(A) and link(A, B) ->>[0.1, 0.9, 0.1, 0.4] busy(B)`,
    pick(
      `define reach(A, C): link(A, C) or (exists B: reach(A, B) and link(B, C) and ${truth('B')})`,
      `define reach(A, C): link(A, C) and ${truth('A')}\ndefine reach(A, C): reach(A, B) and reach(B, C)`,
      `define reach(A, C): link(A, C)\nrule: reach(A, B) and link(B, C) ->>[0, 0, 0, ${pick(0, 0.3)}] reach(A, C)`,
    ),
    `define hit(A): (A = 1 and open) or (exists B: hit(B) and link(B, A) and ${truth('A')})`,
    'define reached = count(A, C where reach(A, C)) + sum(A for A where hit(A))',
    `given hit(${1 + below(size)}), reach(${1 + below(size)}, 1) during 1 to 1.7 every 2`,
  ];
  const link = () =>
    `given forall A: Agent: link(A, 1 + (A * ${1 + below(3)} + ${below(size)}) mod ${size}) ${pick('', 'from A / 4', 'during A / 8 to 2 + A / 7 every 4.5')}`;
  return [
    `sort Agent = 1 to ${size}\nsort Team = 0 to 2\ntime 0 to ${end}`,
    'state on(Agent), busy(Agent), open, alarm, link(Agent, Agent), team(Agent): Team, top(Agent), low(Agent)',
    'state reached: real, total: real, seen: real, staff(Team): real, around(Agent): real, reach(Agent, Agent), hit(Agent)',
    'persistent state load(Agent): real',
    `given forall A: Agent: on(A) during A * 0.11 to A * 0.11 + ${pick(0.1, 0.7)} every ${pick('1.3', '1 + A / 10')}`,
    'given forall A: Agent: team(A) = A mod 3 and load(A) = A mod 4',
    `given open during ${below(3)} to 3.3 every 4`,
    ...several(1, 2, link),
    ...rules.filter(() => below(2)),
  ].join('\n');
}
