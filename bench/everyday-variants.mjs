// The everyday models as other people would write them. Each variant gives the result of the model that it edits.

const replacing =
  (...pairs) =>
  (text) =>
    pairs.reduce((edited, [from, to]) => {
      if (edited.replace(from, to) === edited) throw new Error(`nothing is like ${from}`);
      return edited.replace(from, to);
    }, text);

const adding = (lines) => (text) => `${text}\n${lines}\n`;

/** A rule whose effect nothing reads or records is left out, so this has one more rule read it at the end. */
const addingHeeded = (atom, lines) => adding(`${lines}\npersistent state heeded\nrule when done: ${atom} ->> heeded`);

const COUNT = /define on_duty.*/;
const SEES = /define sees.*\n/;

export const VARIANTS = {
  outbreak: {
    'persistent, every dt': replacing(
      ['state susceptible', 'persistent state susceptible'],
      ['spread:', 'spread every dt:'],
    ),
    'one more rule, unheeded': adding('state alarm\nrule warn: ill > 100 ->>[0.5, 0.5, 0.3, 1] alarm'),
    'one more rule': adding('persistent state alarm\nrule warn: ill > 100 ->>[0.5, 0.5, 0.3, 1] alarm'),
    'rates as defines': replacing(
      [/rule spread:[^]*?\n\n/, ''],
      [
        'experiment grid',
        `state fresh: real
define fresh = infection * susceptible * ill / 763
rule: true ->> susceptible = susceptible - fresh * dt
rule: true ->> ill = ill + (fresh - recovery * ill) * dt
experiment grid`,
      ],
    ),
  },
  learning: {
    'one more rule': addingHeeded(
      'busy(_)',
      'state busy(Place)\nrule watch for K: Place: level(cell(K)) > 0.5 ->>[0.3, 0.3, 2.5, 1.7] busy(K)',
    ),
  },
  crowd: {
    'persistent, every dt': replacing(
      ['state fear(Person): real, ', 'persistent state fear(Person): real\nstate '],
      ['contagion:', 'contagion every dt:'],
    ),
    'a filter in the sum': replacing([
      'sum(C * fear(Q) for Q, C where channel(Q, p) = C)',
      'sum(channel(Q, p) * fear(Q) for Q where Q != p and fear(Q) > 0)',
    ]),
    'one more rule': adding('state seen(Person): real\nrule survey every 7.1: fear(P) = F ->> seen(P) = F'),
  },
  flock: {
    'distance in a function': replacing(
      [SEES, 'function apart(a, b) = sqrt((x(a) - x(b)) ^ 2 + (y(a) - y(b)) ^ 2)\n'],
      ['where sees(A, B)', 'where B != A and apart(A, B) < sight'],
      ['state sees(Bird, Bird)\n', ''],
    ),
    'distance as a state': replacing(
      [SEES, 'define apart(A, B) = hypot(x(A) - x(B), y(A) - y(B)): A != B\n'],
      ['where sees(A, B)', 'where apart(A, B) < sight'],
      ['state sees(Bird, Bird)', 'state apart(Bird, Bird): real'],
    ),
    'one more rule': addingHeeded(
      'crowded(_)',
      'state crowded(Bird)\nrule: count(B where sees(A, B)) > 6 ->>[0.3, 0.3, 2.5, 1.7] crowded(A)',
    ),
  },
  vigilance: {
    'one more rule': addingHeeded(
      'alarmed(_)',
      'state alarmed(Watcher)\nrule: belief(A, future(event(0))) > 0.5 ->>[0.3, 0.3, 2.5, 1.7] alarmed(A)',
    ),
  },
  tissue: {
    'persistent, every dt': replacing(['state charge', 'persistent state charge'], ['excite:', 'excite every dt:']),
    'truth values': replacing(
      ['if pulse and I < 5 and J < 5 then', 'if driven(I, J) then'],
      ['rule excite', 'state driven(Index, Index)\ndefine driven(I, J): pulse and I < 5 and J < 5\nrule excite'],
    ),
    'one more rule': addingHeeded(
      'excited(_, _)',
      'state excited(Index, Index)\nrule: charge(I, J) > 0.5 ->>[0.3, 0.3, 2.5, 1.7] excited(I, J)',
    ),
  },
  shifts: {
    'the count in the rule': replacing([COUNT, ''], ['when on_duty', 'when count(W where working(W))']),
    'a sum of hours': replacing([
      COUNT,
      'state hours(Worker): real\ngiven hours(_) = 8\ndefine on_duty = sum(hours(W) for W where working(W)) / 8',
    ]),
    'a sum of tenths': replacing([COUNT, 'define on_duty = sum(0.1 for W where working(W))'], ['2030', '202.95']),
    'a mean': replacing([COUNT, 'define on_duty = avg(if working(W) then 1 else 0 for W: Worker)'], ['2030', '0.4059']),
    'a sum of tenths, squared': replacing(
      [COUNT, 'define on_duty = sum(0.1 for W where working(W))'],
      ['on_duty < 2030', 'on_duty * on_duty < 41190'],
    ),
    'counts by team': replacing([
      COUNT,
      `sort Team = 0 to 9
state staff(Team): real
define staff(T) = count(W where working(W) and W mod 10 = T)
define on_duty = sum(staff(T) for T)`,
    ]),
    'persistent, on clocks': replacing(
      ['state working(Worker), on_duty', 'persistent state working(Worker)\nstate hired(Worker), on_duty'],
      [
        /given forall W.*/,
        `given forall W: Worker: hired(W) from W * 0.0007 - 0.00001
rule start every 2 + (W mod 97) * 0.01 while hired(W): working(W) after 0.00001
rule stop when working(W): not working(W) after 1.00005`,
      ],
    ),
  },
};

/** Each model at ten times the size, with the same edit of the baselines. For `crowd` that is ten times the pairs. */
export const TENFOLD = {
  outbreak: [
    replacing(['1.01 to 2 by 0.01', '1.001 to 2 by 0.001']),
    replacing(['a = 101; a <= 200', 'a = 1001; a <= 2000'], ['a / 100,', 'a / 1000,']),
  ],
  learning: [
    replacing(['0 to 39', '0 to 399'], [/mod 40/g, 'mod 400']),
    replacing([/Float64Array\(40\)/g, 'Float64Array(400)'], ['k < 40;', 'k < 400;'], [/\) % 40\]/g, ') % 400]']),
  ],
  crowd: [replacing(['1 to 400', '1 to 1265']), replacing(['n = 400', 'n = 1265'])],
  // The field grows too, so that a bird has as many neighbours.
  flock: [
    replacing(['1 to 3000', '1 to 30000'], [/mod 100/g, 'mod 316']),
    replacing(['[3000, 52]', '[30_000, 160]'], [/, 100\)/g, ', 316)']),
  ],
  vigilance: [replacing(['1 to 20', '1 to 200']), replacing(['agent <= 20', 'agent <= 200'])],
  tissue: [
    replacing(['0 to 99', '0 to 315'], [/\+ 99\)/g, '+ 315)'], [/mod 100/g, 'mod 316']),
    replacing(
      [/Float64Array\(10_000\)/g, 'Float64Array(316 * 316)'],
      [/\b([ij]) < 100/g, '$1 < 316'],
      [/\+ 99\)/g, '+ 315)'],
      [/([*%]) 100\b(?=[ )\]])(?!\) \/)/g, '$1 316'],
    ),
  ],
  shifts: [
    replacing(['1 to 5000', '1 to 50000'], ['2030', '20300']),
    replacing(['n = 5000', 'n = 50_000'], [/2030/g, '20_300']),
  ],
};
