// Large models in the styles of real classic ones. They are made here because each repeats a few shapes of rule.
import { dice } from './support.js';

const ring = (size) => (i) => ((i % size) + size) % size;

export const CELL = { substances: 30, end: 0.0003 };

/** Biochemistry: values in atoms, ten variables in a rule, and fast steps of 1e-05 beside slow ones of 1e-04. */
export function cell() {
  const { substances: size, end } = CELL;
  const at = ring(size);
  const reactions = Array.from({ length: size }, (_, i) => {
    const [before, self, after] = [i - 1, i, i + 1].map(at);
    return `
% Substance ${self} is made from ${before}, and turns into ${after}.
constant(k${self}, ${(2 + (i % 7)) * 1000}).
interval([], range(0, fast), conc(s${self}, ${1 + (i % 5)}.0)).
interval([], range(0, slow), and(enzyme(e${self}, 0.${5 + (i % 4)}), affinity(e${self}, ${1 + (i % 3)}))).
leadsto([a:real, b:real, c:real, ea:real, eb:real, ka:real, kb:real, atp:real, temp:real, ph:real],
  and(conc(s${before}, a), conc(s${self}, b), conc(s${after}, c), enzyme(e${before}, ea), enzyme(e${self}, eb),
    affinity(e${before}, ka), affinity(e${self}, kb), energy(atp), temperature(temp), acidity(ph), 0 < ph < 14),
  conc(s${self}, b + fast*atp*exp((temp-37)/10)*(k${before}*ea*a/(ka+a+b) - k${self}*eb*b/(kb+b+c))), quickly).
leadsto([e:real, b:real], and(enzyme(e${self}, e), sampled(s${self}, b)), enzyme(e${self}, e + slow*500*(b/(1+b) - e)), slowly).
leadsto([k:real], affinity(e${self}, k), affinity(e${self}, k), slowly).
leadsto([b:real], and(conc(s${self}, b), last_fast_step), sampled(s${self}, b), efgh(0, 0, fast, slow)).
interval([], range(0, slow), sampled(s${self}, ${1 + (i % 5)})).
leadsto([b:real], and(conc(s${self}, b), b > 3.5), abundant(s${self}), quickly).
leadsto(and(abundant(s${self}), not(abundant(s${after}))), bottleneck(e${self}), efgh(fast, fast, 3*fast, slow)).
leadsto(bottleneck(e${self}), transcribes(g${self}), efgh(0, slow, slow, slow/2)).`;
  });
  return `end_time(${end}). cwa(abundant(_)).
constant(fast, 1e-005). constant(slow, 0.0001).
constant(quickly, efgh(0, 0, fast, fast)). constant(slowly, efgh(0, 0, slow, slow)).
periodic([], range(slow - fast, slow), slow, last_fast_step).
periodic([], range(0, 2*slow), 3*slow, energy(1.0)). periodic([], range(2*slow, 3*slow), 3*slow, energy(0.25)).
interval(0, 1, and(temperature(39), acidity(7.4))).
${reactions.join('\n')}\n`;
}

/** An organisation as the editor saves it: quoted variables with their sorts, role parts, and forall over negations. */
export function organisation() {
  const { below, pick, times } = dice(7);
  const departments = times(12, (i) => `dept${i}`);
  const [task, role, other, level] = [
    "'T':'TASK'",
    (d) => `'R':staff(${d})`,
    (d) => `'Q':staff(${d})`,
    "'L':between(1, 3)",
  ];
  const timing = () => pick(['efgh(0, 0, 1, 1)', 'efgh(0.5, 0.5, 1, 2)', 'efgh(0, 2, 1, 1.5)', "'Memo'", 'unit']);
  const rulesOf = (d, i) => {
    const [r, q, head, next] = [role(d), other(d), `head(${d})`, `head(${departments[(i + 1) % 12]})`];
    const rule = (variables, condition, effect, delay = timing()) =>
      `leadsto([${variables.join(', ')}],\n\t${condition},\n\t${effect}, ${delay}).`;
    return [
      `sortdef(staff(${d}), [${times(2, (k) => `'Clerk ${i}${k}'`).join(', ')}]).`,
      ...times(
        3,
        () =>
          `interval([], range(${below(4)}, ${4 + below(6)}), (internal('Clerk ${i}${below(2)}')| skilled(${pick(['audit', 'repair(pump)', 'repair(valve)'])}, ${1 + below(3)}))).`,
      ),
      `periodic([], range(${below(3)}, 3.5), ${6 + below(4)}, (input(${head})| request(${pick(['audit', 'repair(pump)', 'repair(valve)'])}))).`,
      rule([task], `(input(${head})| request(${task}))`, `(internal(${head})| open(${task}))`, 'standard'),
      rule(
        [task],
        `and((internal(${head})| open(${task})), not((internal(${head})| closed(${task}))))`,
        `(internal(${head})| open(${task}))`,
        'standard',
      ),
      rule([task], `(internal(${head})| open(${task}))`, `forall([${r}], (input(${r})| call(${task})))`),
      rule(
        [task, r, level],
        `and((input(${r})| call(${task})), (internal(${r})| skilled(${task}, ${level})))`,
        `(output(${r})| bid(${task}, ${level}))`,
      ),
      rule(
        [task, r, level],
        `and((output(${r})| bid(${task}, ${level})), forall([${q}], forall(['M':between(1, 3)>${level}], not((output(${q})| bid(${task}, 'M':between(1, 3)))))))`,
        `(input(${r})| award(${task}))`,
      ),
      rule(
        [task],
        `and((internal(${head})| open(${task})), forall([${q}], forall([${level}], not((output(${q})| bid(${task}, ${level}))))))`,
        `(input(${next})| request(${task}))`,
        'efgh(0, 1, 4, 1)',
      ),
      rule([task, r], `(input(${r})| award(${task}))`, `(internal(${r})| busy(${task}))`, 'efgh(0, 0, 0.5, 3)'),
      rule([task, r], `(internal(${r})| busy(${task}))`, `(output(${r})| done(${task}))`, 'efgh(0, 0, 3, 1)'),
      rule([task], `exists([${r}], (output(${r})| done(${task})))`, `(internal(${head})| closed(${task}))`),
      rule([], `forall([${r}], forall([${task}], not((internal(${r})| busy(${task})))))`, `(office| ${d}| idle)`),
      rule(
        [],
        `not(forall([${r}], not(forall([${task}], not((input(${r})| call(${task})))))))`,
        `(office| ${d}| quiet)`,
      ),
      ...['audit', 'repair(pump)', 'repair(valve)'].flatMap((t) => [
        rule([], `and((office| ${d}| idle), (internal(${head})| open(${t})))`, `complaint(${d}, ${t})`),
        rule([], `or(complaint(${d}, ${t}), (internal(${next})| closed(${t})))`, `not(satisfied(${d}))`),
      ]),
    ];
  };
  return [
    "content(type(save_lt_editor('c:\\\\Mijn documenten\\\\organisatie.lt'))).",
    'content(generator(app(leadsto_software, 127, [lteditor:1, psprinting:1]))).',
    "end_time(13).\nqterm(cwa('_|_')).\nqterm('display(_, show_atoms(complaint(_, _)))').",
    "constant('Memo', efgh(2.5e-001, 2.5e-001, 1, 1)).",
    "sortdef('PART', [pump, valve]).\nsortdef('REPAIR', [repair('P':'PART')]).\nsortdef('TASK', [audit, 'SUBSORT'('REPAIR')]).",
    ...departments.flatMap(rulesOf),
    '',
  ].join('\n');
}

/** Ants on a ring, as a family of runs: pxor with computed chances, and trails that fade. */
export function colony() {
  const places = 24;
  const at = ring(places);
  const rulesOf = (p) => `
interval(0, 1, trail(${p}, ${p % 6 === 0 ? 2 : 0.5})).
leadsto([a:ant, l:real, r:real], and(at(a, ${p}), not(carries(a)), trail(${at(p - 1)}, l), trail(${at(p + 1)}, r)),
  pxor([pxe(0.9*l/(l+r), at(a, ${at(p - 1)})), pxe(0.9*r/(l+r), at(a, ${at(p + 1)})), pxe(@nil, and(at(a, ${p}), rests(a)))]), move).
leadsto([a:ant], and(at(a, ${p}), carries(a)), at(a, ${Math.max(0, p - 1)}), move).
leadsto([x:real], and(trail(${p}, x), forall([a:ant], not(and(at(a, ${p}), carries(a))))), trail(${p}, max(0.1, x*keep)), move).
leadsto([x:real], and(trail(${p}, x), exists([a:ant], and(at(a, ${p}), carries(a)))), trail(${p}, x*keep + 1), move).
${p % 5 === 3 ? `leadsto([a:ant], at(a, ${p}), pxor([pxe(0.6, carries(a))]), move).` : ''}`;
  return `model(colony('Ants':between(3, 4), 'Fade':rates)).
sortdef(rates, [0.1, 0.3]). constant(keep, 1 - 'Fade'). constant(move, efgh(0, 0, 1, 1)).
sort_element(of(List), X) :- member(X, List).
sortdef(ant, [worker('N':between(1, 'Ants')), 'SUBSORT'(of([scout]))]).
end_time(30). cwa(at/2). cwa(carries/1).
interval([a:ant], 0, 1, at(a, 2)).
leadsto([a:ant], and(carries(a), not(at(a, 0))), carries(a), move).
leadsto([a:ant], and(carries(a), at(a, 0)), delivers(a), move).
${Array.from({ length: places }, (_, p) => rulesOf(p)).join('\n')}\n`;
}
