import { describe, expect, it } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { history, modelOf } from './support.js';

describe('facts', () => {
  it.each([
    ['given p(1)', ['p(1) 2 12']],
    ['given p(1) initially', ['p(1) 2 2.5']],
    ['given p(1) at 5', ['p(1) 5 5.5']],
    ['given p(1) from 5', ['p(1) 5 12']],
    ['given p(1), p(2) during 3 to 4 every 5', ['p(1) 3 4', 'p(1) 8 9', 'p(2) 3 4', 'p(2) 8 9']],
    ['given p(1) at 3, p(2) at 4', ['p(1) 3 3.5', 'p(2) 4 4.5']],
    ['given forall K: 2 to 3 where K != 2: p(K) during K to K + 1', ['p(3) 3 4']],
    ['given p(K) at 3 * K', ['p(1) 3 3.5', 'p(2) 6 6.5', 'p(3) 9 9.5']],
    ['given p(_) at 3', ['p(1) 3 3.5', 'p(2) 3 3.5', 'p(3) 3 3.5']],
    ['given if 1 > 2 then p(1) else p(2)', ['p(2) 2 12']],
  ])('%s', (fact, expected) => {
    expect(history(`time 2 to 12 step 0.5\nstate p(1 to 3)\n${fact}`, 'p')).toEqual(expected);
  });

  it('gives the same for a plain fact as for the same in brackets', () => {
    const model = (facts) => `sort A = a, 'B c'\ntime 0 to 1 step 0.1\nstate v(A): real, p(A, 1 to 2)\n${facts}`;
    const plain = history(model(`given v(a) = -2 at 0.2\ngiven p('B c', 2) during 0.1 to 0.7`), 'v', 'p');
    expect(plain).toEqual(["p('B c',2) 0.1 0.7", 'v(a,-2) 0.2 0.3']);
    expect(history(model(`given v((a)) = (-2) at (0.2)\ngiven (p('B c', 2)) during 0.1 to (0.7)`), 'v', 'p')).toEqual(
      plain,
    );
  });
});

describe('expressions', () => {
  it.each([
    ['1 + 2 * 3 ^ 2', 19],
    ['-2 ^ 2', -4],
    ['2 ^ 3 ^ 2', 512],
    ['10 - 4 - 3', 3],
    ['-7 mod 3', 2],
    ['min(3, 1, 2) + max(3, 4, 5, 6)', 7],
    ['if 1 < 2 <= 2 then 1 else 0', 1],
    ['if near(0.1 + 0.2, 0.3) and 0.1 + 0.2 != 0.3 then 1 else 0', 1],
    ['if near(1e12, 1e12 + 1) and not near(1, 1.001) and near(1, 1.001, 0.01) then 1 else 0', 1],
    ['w(4) otherwise 2 + 5', 7],
    ['sum(K * w(K) for K)', 70],
    ['product(V for K, V where w(K) = V)', 200],
    ['count(K where w(K) > 5)', 2],
    ['count(K > 1 where w(K) = _)', 1],
    ['argmax(w(K) for K) * 10 + argmin(w(K) for K)', 31],
    ['avg(w(K) for K where K > 3) otherwise -1', -1],
    ['sum(j for k: 1 to 3, j: 1 to k)', 10],
    ['twice(twice(dt))', 4],
  ])('%s is %d', (expression, value) => {
    const text = `time 0 to 1\nstate w(1 to 4): real, x: real\ngiven w(1) = 10, w(3) = 20\nfunction twice(a) = 2 * a\ndefine x = ${expression}`;
    expect(history(text, 'x')).toEqual([`x(${value}) 0 1`]);
  });
});

describe('timing', () => {
  const run = (rule) =>
    history(
      `time 0 to 10 step 0.5\nparam d = 2\nstate p, q, lag: real\ngiven p during 1 to 4\ngiven lag = 3\n${rule}`,
      'q',
    );
  it.each([
    ['rule: p ->> q', ['q 1.5 4.5']],
    ['define q: p', ['q 1 4']],
    ['rule: p ->>[d, d, 1, 0.5] q', ['q 4 6.5']],
    ['rule: p ->>[lag, lag, 1, 1] q', ['q 5 8']],
    ['lambda 0.25\nrule: p ->>[0, 4, 1, 1] q', ['q 3 6']],
    ['rule when p: q', ['q 1.5 2']],
    ['rule when p: q after lag for d', ['q 4 6']],
    ['rule every 2: p ->> q', ['q 4 6']],
    ['rule every 2 while p: q for period / 4', ['q 3 3.5', 'q 5 5.5']],
  ])('%s', (rule, expected) => expect(run(rule)).toEqual(expected));

  it('tells a consequent the time', () => {
    const trace = simulate(modelOf('time 0 to 10\nstate q\nrule every 1: if now >= 7 then q'));
    expect([...trace.intervals()]).toEqual([{ atom: 'q', start: 8, end: 10, truth: 'true' }]);
  });
});

describe('what a consequent reads', () => {
  const WORLD = `sort Agent = ann, bo, cy
time 0 to 6
state go, busy, told(Agent), hears(Agent, Agent), x: real, y: real, gone: real, mood(Agent): real, copy(Agent): real, a, b
open state wet
given go, hears(ann, bo), hears(ann, cy), mood(bo) = 5
given x = 1 during 0 to 2
given x = 2 from 2
given busy from 3
`;
  const run = (rules, ...names) => history(WORLD + rules, ...names);

  it('is part of the binding, unlike what the antecedent only compares', () => {
    expect(run('rule: go ->>[0, 0, 3, 1] y = x', 'y')).toEqual(['y(2) 5 6']);
    expect(run('rule: x > 0 ->>[0, 0, 3, 1] a', 'a')).toEqual(['a 3 6']);
  });

  it('is only the truth of a condition', () => {
    expect(run('rule: go ->>[0, 0, 3, 1] if x > 0 then a', 'a')).toEqual(['a 3 6']);
  });

  it('must be there for the rule to fire', () => {
    expect(run('rule: go ->> a and y = gone', 'a', 'y')).toEqual([]);
  });

  it('need not be there in a branch that is not taken', () => {
    expect(run('rule: go ->> if busy then y = gone else y = x', 'y')).toEqual(['y(1) 1 3', 'y(2) 3 4']);
    expect(run('rule: go ->> y = if busy then gone else x', 'y')).toEqual(['y(1) 1 3', 'y(2) 3 4']);
  });

  it('does not restart the rule from a branch that is not taken', () => {
    expect(run('rule: go ->>[0, 0, 3, 1] if go then a else y = x', 'a')).toEqual(['a 3 6']);
  });

  it('is not computed in a branch that is not taken', () => {
    expect(run('function inverse() = 1 / (x - 1)\nrule: go ->> if x != 1 then y = inverse()', 'y')).toEqual([
      'y(1) 3 6',
    ]);
  });

  it('may be absent before otherwise, also beside a draw', () => {
    expect(run('rule: go ->> y = gone otherwise 7', 'y')).toEqual(['y(7) 1 6']);
    expect(run('rule: go ->> y = gone + uniform(1, 1) otherwise x', 'y')).toEqual(['y(1) 1 3', 'y(2) 3 6']);
  });

  it('need not be there in an option that is not chosen', () => {
    expect(run('rule: go ->> choose(0: y = gone, x: a)', 'a', 'y')).toEqual(['a 1 6']);
  });

  it('takes the else for an unknown condition, and for its negation', () => {
    expect(run('rule: go ->> if wet then a else b', 'a', 'b')).toEqual(['b 1 6']);
    expect(run('rule: go ->> if not wet then a else b', 'a', 'b')).toEqual(['b 1 6']);
    expect(run('rule: go ->> if not (wet or uniform(0, 1) > 2) then a else b', 'a', 'b')).toEqual(['b 1 6']);
  });

  it('is read for each binding of a forall', () => {
    expect(run('rule: go ->> a and forall B where hears(ann, B): told(B)', 'a', 'told')).toEqual([
      'a 1 6',
      'told(bo) 1 6',
      'told(cy) 1 6',
    ]);
    expect(run('rule: go ->> forall B: copy(B) = mood(B) + x', 'copy')).toEqual(['copy(bo,6) 1 3', 'copy(bo,7) 3 6']);
    expect(run('rule: go ->> if busy then forall B where hears(ann, B) and mood(B) > 0: told(B)', 'told')).toEqual([
      'told(bo) 4 6',
    ]);
  });

  it('restarts a forall only for what that reads, in either order', () => {
    const forall = '(forall B where hears(ann, B): told(B))';
    for (const consequent of [`y = x and ${forall}`, `${forall} and y = x`]) {
      expect(run(`rule: go ->>[0, 0, 3, 1] ${consequent}`, 'y', 'told')).toEqual([
        'told(bo) 3 6',
        'told(cy) 3 6',
        'y(2) 5 6',
      ]);
    }
  });

  it('leaves the rest of the consequent when a forall has no binding', () => {
    expect(run('rule: go ->> a and forall B where hears(bo, B): told(B)', 'a', 'told')).toEqual(['a 1 6']);
  });

  it('reaches a function that is also given a draw', () => {
    const rules =
      'function noisy(who, noise) = mood(who) + x * noise\nrule: hears(ann, B) ->> copy(B) = noisy(B, uniform(10, 10))';
    expect(run(rules, 'copy')).toEqual(['copy(bo,15) 1 3', 'copy(bo,25) 3 6']);
  });

  it('is taken at the instant of a sample', () => {
    expect(run('rule when go: y = x + now after 3', 'y')).toEqual(['y(1) 3 4']);
  });

  it('draws a condition once for both branches', () => {
    const text =
      'time 0 to 200\nstate a, b, p: real\ngiven p = 0.3\nrule each step: true ->> if uniform(0, 1) < p then a else b';
    const trace = simulate(modelOf(text));
    const steps = Array.from({ length: 199 }, (_, i) =>
      ['a', 'b'].filter((atom) => trace.truthAt(atom, i + 1) === 'true').join(),
    );
    expect(new Set(steps)).toEqual(new Set(['a', 'b']));
    expect(steps.filter((step) => step === 'a').length / 199).toBeCloseTo(0.3, 0.8);
  });

  it('can take a persistent value away', () => {
    const rules = 'persistent state kept: real\ngiven kept = 4 initially\nrule when busy: not kept = kept';
    expect(run(rules, 'kept')).toEqual(['kept(4) 0 4']);
  });
});

describe('sorts of variables', () => {
  const WORLD = `sort Human = ann
sort Robot = r2
sort Agent = Human, Robot
time 0 to 1
state breathes(Human), beeps(Robot), here(Agent), picked(Agent), cell(0 to 2), wall(0 to 2), next(integer)
given breathes(ann), beeps(r2), here(A), cell(2)
`;
  it.each([
    ['define picked(A): breathes(A) or beeps(A)', ['picked(ann) 0 1', 'picked(r2) 0 1']],
    ['define picked(A): here(A) and not beeps(A)', ['picked(ann) 0 1']],
    ['rule: ∀a ∀b: beeps(a) ∧ here(b) →→[0, 0, 0, 0] picked(a)', ['picked(r2) 0 1']],
    ['rule: forall A: Agent: beeps(A) ->>[0, 0, 0, 0] picked(ann)', []],
    ['define picked(A): A in Robot', ['picked(r2) 0 1']],
    ['rule for A: Human: here(A) ->>[0, 0, 0, 0] picked(A)', ['picked(ann) 0 1']],
    ['define picked(ann): not beeps(_)', []],
    ['define picked(ann): forall A: here(A) implies breathes(A)', []],
    ['define next(Y): cell(X) and Y = X + 1 and not wall(Y)', ['next(3) 0 1']],
  ])('%s', (rule, expected) => expect(history(WORLD + rule, 'picked', 'next')).toEqual(expected));

  it('takes nested and recursive terms apart', () => {
    const text = `sort Fact = rain, sun, before(Fact, Fact)
time 0 to 1
state believes(Fact), first(Fact)
given believes(before(before(rain, sun), rain))
define first(X): believes(before(X, _))`;
    expect(history(text, 'first')).toEqual(['first(before(rain,sun)) 0 1']);
  });

  it('reads a name that is both a member and a parameter by where it stands', () => {
    const text = `sort Side = red, blue
param blue = on in on, off
time 0 to 1
state flies(Side), seen(Side)
define flies(blue): blue = on
define seen(S): blue = S and flies(S)`;
    expect(history(text, 'seen')).toEqual(['seen(blue) 0 1']);
  });

  it('has a state for each part of an organisation', () => {
    const text = `sort Role = boss
sort Info = leave
time 0 to 2
state input(Role)|asks(Info), output(Role)|grants(Info), done
given input(boss)|asks(leave)
define output(R)|grants(I): input(R)|asks(I)
define done: output(boss)|grants(leave)`;
    expect(history(text, 'done')).toEqual(['done 0 2']);
  });

  it('has open states, with closed parts', () => {
    const text = `sort Thing = lamp, fan
time 0 to 1
open state on(Thing)
closed on(lamp)
state off(Thing)
define off(T): not on(T)`;
    expect(history(text, 'off')).toEqual(['off(lamp) 0 1']);
  });
});
