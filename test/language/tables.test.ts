import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { textOfFile } from '../../src/core/table-file.js';
import {
  explain,
  formatExplanation,
  lint,
  load,
  readTraces,
  runExperiment,
  simulate,
  writeTraces,
} from '../../src/index.js';
import { faultOf, shown } from '../trace/support.js';

const sample = (name) => textOfFile(name, readFileSync(new URL(`../trace/samples/exports/${name}`, import.meta.url)));
const HEAD = `use "people.csv" as people
use "ties.csv" as ties
time 0 to 5
sort Person = people.id
state openness(Person): real, tie(Person, Person): real, marked(Person)
`;
const FACTS = `given forall R in people: openness(R.id) = R.openness
given forall R in ties where R.weight > 0.4: tie(R.source, R.target) = R.weight
`;
const TIES = ['tie(ann,bo,0.8) 0 5', 'tie(bo,ann,0.5) 0 5'];
const ALL = ['openness(ann,0.7) 0 5', 'openness(bo,0.2) 0 5', 'openness(cy,0.4) 0 5', ...TIES];

const loaded = (body, files = {}, head = HEAD) =>
  load({ name: 'model.leadsto', text: head + body }, { read: (name) => files[name] ?? sample(name) });
const rows = (file, options) => shown(simulate(file, options)).slice(1);

test('tables give sorts and facts, and lint finds nothing', () => {
  expect([rows(loaded(FACTS)), lint(loaded(FACTS))]).toEqual([ALL, []]);
});

test.each([
  [
    'titles, semicolons and capitals',
    'Our people\n\nID;Openness (0-1);Notes\nAnn;0,7;x\nBo;0,2\n\nCy;0,4;\nMean;0,43;\n',
  ],
  ['row names and a repeated row', '"","id","openness"\n"1","ann",0.7\n"2","bo",0.2\n"3","cy",0.4\n"4","ann",0.7'],
  ['tabs, and a faulty column that nothing reads', 'x\topenness\tid\n1\t70%\tann\ntwo\t20%\tbo\n#REF!\t40%\tcy\n'],
])('a table reads alike with %s', (_, text) => {
  expect(rows(loaded(FACTS, { 'people.csv': text }))).toEqual(ALL);
});

test('flags choose a sheet, and name the columns of a file without a header', () => {
  const head = HEAD.replace('"people.csv" as people', '"study.xlsx" as people with "--sheet People"').replace(
    '"ties.csv" as ties',
    '"edges.txt" as ties with "--column 1=source --column 2=target --column 3=weight"',
  );
  const file = loaded(FACTS, { 'edges.txt': '# a network\nann bo 0.8\nbo ann 0.5\n' }, head);
  expect(rows(file)).toEqual([...ALL.slice(0, 2), ...TIES]);
});

const GAPS = { 'people.csv': 'id,openness,day,smoker\nann,,1,TRUE\nbo,0.2,3,FALSE\ncy,NA,,TRUE\n' };

test.each([
  [
    ': openness(R.id) = R.openness, marked(R.id) at R.day',
    ['marked(ann) 1 2', 'marked(bo) 3 4', 'openness(bo,0.2) 3 4'],
  ],
  [
    ': openness(R.id) = 2 * (R.openness otherwise 1)',
    ['openness(ann,2) 0 5', 'openness(bo,0.4) 0 5', 'openness(cy,2) 0 5'],
  ],
  [': openness(R.id) = if R.day > 2 then 1 else 0', ['openness(ann,0) 0 5', 'openness(bo,1) 0 5']],
  [' where not R.openness = _: marked(R.id)', ['marked(ann) 0 5', 'marked(cy) 0 5']],
  [' where R.openness > 0 or R.day = 1: marked(R.id)', ['marked(ann) 0 5', 'marked(bo) 0 5']],
  [' where R.smoker: marked(R.id)', ['marked(ann) 0 5', 'marked(cy) 0 5']],
  [', B: Person where B != R.id and not R.smoker: tie(R.id, B) = R.day', ['tie(bo,ann,3) 0 5', 'tie(bo,cy,3) 0 5']],
])('given forall R in people%s', (fact, expected) => {
  expect(rows(loaded(`given forall R in people${fact}`, GAPS))).toEqual(expected);
});

test('a name in a column need not be declared', () => {
  expect(rows(loaded('given forall R in people where R.role = pupil: marked(R.id)'))).toEqual([
    'marked(bo) 0 5',
    'marked(cy) 0 5',
  ]);
});

test.each([
  ['people.csv', 'id,opennes\nann,1\nbo,1\ncy,1', 'unknown-column', 1, 'no column openness'],
  ['people.csv', 'id,openness\nann,0.7\nbo,high\ncy,1', 'mixed-values', 3, 'openness is high here, but 0.7 in row 2'],
  ['people.csv', 'id,openness\nann,low\nbo,high\ncy,low', 'wrong-sort', 2, 'its openness is low'],
  [
    'people.csv',
    'id,openness\nann,0.7\nbo,1\nann,0.9\ncy,1',
    'repeated-key',
    4,
    'openness(ann) is 0.9 here, but 0.7 in row 2',
  ],
  ['ties.csv', 'source,target,weight\nann,zed,0.1\nann,boo,0.8', 'wrong-sort', 3, 'its target is boo'],
  ['ties.csv', 'source,target,weight\nann,bo,strong', 'wrong-sort', 2, 'which is not a number'],
])('%s as %j is refused', (file, text, code, line, message) => {
  expect(faultOf(() => loaded(FACTS, { [file]: text }))).toMatchObject({
    code,
    file,
    line,
    message: expect.stringContaining(message),
  });
});

test('a fault that only another setting reaches is found under that setting', () => {
  const text = 'wave,source,target\n1,ann,bo\n2,ann,zed';
  const file = loaded('param wave = 1\ngiven forall R in ties where R.wave = wave: tie(R.source, R.target) = 1', {
    'ties.csv': text,
  });
  expect(rows(file)).toEqual(['tie(ann,bo,1) 0 5']);
  expect(faultOf(() => rows(file, { settings: { wave: 2 } })).line).toBe(3);
});

test('a cell is the name that differs from it only in case and spacing', () => {
  const files = { 'people.csv': 'ID,role\nAnn Lee,Pupil\nBo,Teacher', 'ties.csv': 'source,target\nAnn Lee,Bo' };
  const facts =
    'given forall R in ties: tie(R.source, R.target) = 1\ngiven forall R in people where R.role = pupil: marked(R.id)';
  expect(rows(loaded(facts, files))).toEqual(['marked(ann_lee) 0 5', 'tie(ann_lee,bo,1) 0 5']);
});

test('a name that no cell has draws a warning, and a table is no sort', () => {
  const [found] = loaded('given forall R in people where R.role = pupl: marked(R.id)').warnings;
  expect(found).toMatchObject({ code: 'absent-name', suggestion: 'Did you mean pupil?' });
  expect(faultOf(() => loaded('sort Pupil = people')).suggestion).toContain('people.id');
});

test.each([
  ['source,target,weight\nann,bo,\nbo,ann,', 'every cell of weight is empty'],
  ['source,target,weight\n', 'the table has no rows'],
])('a column that gives nothing draws a warning: %j', (text, cause) => {
  const { warnings } = loaded(FACTS, { 'ties.csv': text });
  expect(warnings.map(({ message }) => message)).toContain(`${cause}, so weight gives nothing`);
});

test('a fact of a table repeats beside values that move in step', () => {
  const body = `state n(Person): real
given forall R in people where R.role = teacher: marked(R.id) during 0 to 1 every 2
given forall A: people.id: n(A) = 0 initially
rule: n(A) = N ->> n(A) = N + (if marked(A) then 1 else 0)`;
  expect(rows(loaded(body)).filter((row) => row.startsWith('n('))).toEqual([
    ...['n(ann,0) 0 1', 'n(ann,1) 1 3', 'n(ann,2) 3 5', 'n(bo,0) 0 5', 'n(cy,0) 0 5'],
  ]);
});

test('the two directions of a tie must agree', () => {
  const both = 'given forall R in ties: tie(R.source, R.target) = R.weight, tie(R.target, R.source) = R.weight';
  expect(faultOf(() => loaded(both)).message).toBe('row 2: tie(bo,ann) is 0.8 here, but 0.5 in row 3');
  expect(rows(loaded(both, { 'ties.csv': 'source,target,weight\nann,bo,1\nbo,ann,1' }))).toHaveLength(2);
});

test('(0.4) among numbers is refused', () => {
  expect(faultOf(() => loaded(FACTS, { 'people.csv': 'id,openness\nann,1\nbo,(0.4)\ncy,1' })).line).toBe(3);
});

test('a rule cannot read a cell', () => {
  expect(faultOf(() => loaded('rule: marked(R.id) ->> marked(ann)')).suggestion).toContain('Only a fact');
});

test('draws do not depend on the order of the rows', () => {
  const drawn = (text) =>
    rows(loaded('given forall R in people: openness(R.id) = uniform(0, 1)', { 'people.csv': text }));
  expect(drawn('id\nann\nbo')).toEqual(drawn('id\nbo\nann'));
  expect(new Set(drawn('id\nann\nbo').map((row) => row.split(',')[1])).size).toBe(2);
});

test('a stored run holds its tables, and why names the row', () => {
  const [trace] = readTraces('a.jsonl', writeTraces('a.jsonl', simulate(loaded(FACTS))));
  expect(formatExplanation(explain(trace, 'tie(bo,ann,0.5)', 1))).toContain('given by row 3 of ties.csv');
  expect(formatExplanation(explain(trace, 'tie(bo,cy,0.3)', 1))).toContain(
    'no row of ties.csv that passes `R.weight > 0.4`',
  );
});

test('an experiment varies the file', () => {
  const experiment =
    'experiment e:\n vary ties = "ties.csv", "one.csv"\n measure n = count(A, B where tie(A, B) = _ at 0)';
  const { runs } = runExperiment(loaded(FACTS + experiment, { 'one.csv': 'source,target,weight\ncy,bo,1' }));
  expect(runs.map(({ measures }) => measures.n)).toEqual([2, 1]);
});

test('each input of an experiment is read by its own flags', () => {
  const text = `time 0 to 50\ninput state x: real\nexperiment e:
  variant days: input "a.csv" with "--time-unit days"
  variant hours: input "a.csv" with "--time-unit hours"
  measure rise = first time x = 3`;
  const readInput = (name, options) => readTraces(name, 'time,x\n2024-03-01,2\n2024-03-02,3', options);
  expect(runExperiment(load(text), { readInput }).runs.map(({ measures }) => measures.rise)).toEqual([1, 24]);
  expect(faultOf(() => load(text.replace('--time-unit', '--time-unti'))).suggestion).toBe('Did you mean --time-unit?');
});
