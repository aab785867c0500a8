// The page loses no work, and shows and exports only what is so. One browser serves all of these.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, explain, firstDifference, formatExplanation, load, readTraces, simulate } from '../../src/index.js';
import { leadsto, ROOT, scratch } from '../support/cli.js';
import * as ui from './support.js';

const { ALARM, SLOW_FLIGHT, downloaded, enter, eventually, field, labels, notices, openTab, press, settled } = ui;
const { fill, inBrowser, newPage, openFiles, serve, typeModel, verdict, view } = ui;

const WALK = `sort Walker = ann
sort Node = a, b
param pace = 1 in 0 to 2
time 0 to 10
state x(Walker): real, y(Walker): real, charge(Node): real, link(Node, Node): real, far, tired
given x(ann) = 0 initially
given y(ann) = 1, link(a, b) = 1, charge(b) = 1
rule walk: x(A) = X ->> x(A) = X + pace
define charge(a) = x(ann) / 10
define far: x(ann) > 3
define tired: x(ann) > 5
property fresh: never tired
draw timeline "Places": far
draw plane "Field": path x(A), y(A)
draw graph "Net": nodes charge(N) edges link(N, M)
`;

const CROWD = `sort Person = 1 to 30
sort Place = block(integer, integer)
param start = 5 in 0 to 10
time 0 to 20
state ill(Person), heads(Place), bell
given ill(27) during start to 12
given forall P: Person: ill(P) during 15 to 16
given heads(block(4, 3)), bell during 1 to 2
property few: always count(P where ill(P)) = 0
property early: (first time ill(27)) < (first time bell) + 5
experiment sweep:
  vary start = 1 to 5 by 1
`;

const GAME = `sort Walker = ann, bo
sort Spot = spot(Place, Place)
sort Place = 0 to 8
time 0 to 10
input state push: -1 to 1, call(Walker, Spot)
persistent state x(Walker): real, y(Walker): real
given x(ann) = 0, y(ann) = 0, x(bo) = 8, y(bo) = 3.5 initially
rule walk every dt: push = P ->> x(ann) = x(ann) + P
rule come when call(A, spot(X, Y)): x(A) = X and y(A) = Y
state away(Walker)
define away(ann): x(ann) > 2
property far: eventually x(ann) = 3 and x(bo) = 6
draw timeline "Events": away(ann)
draw plane "Field": path x(A), y(A)
draw controls:
  hold "Right" key "right" push = 1
  click "Call" call(Who, spot(X, Y))
`;

const valueOf = (page, name) => field(page, name).inputValue();
const editorText = (page) => page.locator('.cm-content').textContent();
const leaveFreely = (page) => page.on('dialog', (dialog) => void dialog.accept());

/** Every text and shape of a drawing, in order. */
const SHAPES = (root) =>
  [...root.querySelectorAll('text, path, rect, circle')].map((each) =>
    each.outerHTML.replace(/ xmlns="[^"]*"/, '').replace(/\s*(\/>|><\/\w+>)$/, ''),
  );

inBrowser('trusting the page', () => {
  test('each export holds what the screen does', async () => {
    const page = await view({ 'm.leadsto': WALK });
    await page.setViewportSize({ width: 1280, height: 1400 });
    await press(page, 'Zoom in');
    await settled(page);
    const exported = async () => (await downloaded(page, 'Export the view as SVG')).toString();
    const missingFromFile = async () => {
      const svg = await exported();
      const script = `(${SHAPES})(document.querySelector('.figure'))`;
      const onScreen: string[] = await page.evaluate(script);
      const inFile: string[] = await page.evaluate(
        `(${SHAPES})(new DOMParser().parseFromString(${JSON.stringify(svg)}, 'text/html'))`,
      );
      expect(onScreen.length).toBeGreaterThan(40);
      return onScreen.filter((shape) => !inFile.includes(shape));
    };
    expect(await labels(page)).toContain('time 10');
    expect(await missingFromFile()).toEqual([]);
    expect(await page.evaluate('[...document.fonts].map((font) => font.status)')).toEqual(['loaded', 'loaded']);

    await press(page, 'fresh fails in m');
    await eventually(() => labels(page)).toEqual(expect.arrayContaining(['Evidence', 'time 6']));
    expect(await missingFromFile()).toEqual([]);
    expect(await page.locator('#state th').allTextContents()).toEqual(['tired', 'far']);

    const png = await downloaded(page, 'Export the view as PNG');
    expect(Math.round(png.readUInt32BE(png.indexOf('pHYs') + 4) * 0.0254)).toBe(300);
    const sources = [
      `data:image/png;base64,${png.toString('base64')}`,
      `data:image/svg+xml,${encodeURIComponent(await exported())}`,
    ];
    const unlike = await page.evaluate(async (both) => {
      const images = await Promise.all(
        both
          .map(async (src) => Object.assign(new Image(), { src }))
          .map(async (image) => (await image).decode().then(() => image)),
      );
      const [a, b] = images.map((image) => {
        const context = new OffscreenCanvas(images[0].width, images[0].height).getContext('2d')!;
        context.drawImage(image, 0, 0, images[0].width, images[0].height);
        return context.getImageData(0, 0, images[0].width, images[0].height).data;
      });
      let count = 0;
      for (let i = 0; i < a.length; i += 4) if (Math.abs(a[i] - b[i]) > 64) count++;
      return count / a.length;
    }, sources);
    expect(unlike).toBeLessThan(1e-4);

    const rows = async () => (await downloaded(page, 'Export the view as CSV')).toString().trim().split(/\r?\n/);
    const to = await valueOf(page, 'View to');
    const csv = await rows();
    expect(csv).toEqual(expect.arrayContaining([`tired,6,${to},true`, '"x(ann,0)",0,1,true', '"x(ann,6)",6,7,true']));
    expect(csv.filter((row) => /charge\(a|x\(ann,7/.test(row))).toEqual(['"charge(a,0.6)",6,7,true']);

    await press(page, 'Close the evidence');
    await press(page, 'Fit');
    await openTab(page, 'Parameters');
    await press(page, 'Copy run');
    await enter(page, 'seed', '2');
    await field(page, 'Arrange runs').selectOption('mean');
    await settled(page);
    const [header, ...means] = await rows();
    expect(header).toBe('condition,atom,start,end,mean,low,high');
    expect(means).toContainEqual(expect.stringMatching(/,far,4,10,1,/));
  });

  test('a page from disk keeps dropped files, edits, values and copies, for each tab', async () => {
    const page = await view({}, []);
    leaveFreely(page);
    await openFiles(page, { 'm.leadsto': ALARM });
    const second = await page.context().newPage();
    await second.goto(page.url());
    await page.bringToFront();
    await typeModel(page, `${ALARM}property mine: eventually alarm`);
    await openTab(page, 'Parameters');
    await press(page, 'Copy run');
    await enter(page, 'delay', '7');
    await verdict(page, 'prompt fails in m copy');
    await second.bringToFront();
    await typeModel(second, SLOW_FLIGHT);
    await verdict(second, 'prompt fails in m');
    await second.close();

    await page.reload();
    for (const name of ['mine holds in m', 'prompt holds in m', 'prompt fails in m copy']) await verdict(page, name);
    await openTab(page, 'Model');
    expect(await page.locator('.conflict').isVisible()).toBe(false);
    await press(page, 'Switch to them');
    await verdict(page, 'prompt fails in m');
    expect(await notices(page)).toMatch(/Another tab kept other edits of m.leadsto, parameter values, added runs/);
  });

  test('a served page finds, keeps and saves edits, whatever happens to the command and the files', async () => {
    const files = {
      'in/m.leadsto': `use "../x.leadsto"\n${ALARM}`,
      'x.leadsto': '',
      'in/props.leadsto': 'property mine: never flees',
    };
    const first = await serve(files, 'in/m.leadsto');
    const path = join(first.cwd, 'in/m.leadsto');
    const page = await newPage('http://127.0.0.1');
    leaveFreely(page);
    await page.goto(first.address);
    const edited = `use "props.leadsto"\n${SLOW_FLIGHT}`;
    await typeModel(page, edited);
    await verdict(page, 'mine fails in m');

    await page.goto('about:blank');
    await first.stop();
    await page.goto((await serve(first.cwd, 'in/m.leadsto')).address);
    await verdict(page, 'mine fails in m');
    writeFileSync(path, ALARM);
    await eventually(() => notices(page)).toContain('m.leadsto has changed');
    await settled(page);
    await verdict(page, 'prompt fails in m');

    await openTab(page, 'Model');
    expect(await page.getByRole('button', { name: 'Save' }).isEnabled()).toBe(false);
    await press(page, 'Keep mine');
    await press(page, 'Save');
    await eventually(async () => readFileSync(path, 'utf8')).toBe(edited);
    await eventually(() => notices(page)).toBe('');

    writeFileSync(path, `# from outside\n${edited}`);
    await eventually(() => editorText(page)).toContain('from outside');
    await page.locator('.cm-content').press('ControlOrMeta+z');
    expect(await editorText(page)).toContain('from outside');
  });

  test('a verdict leads to its run, its time and the row that matters, and the filter finds what is on show', async () => {
    const page = await view(
      { 'm.leadsto': CROWD },
      ['experiment', 'm.leadsto', '--jobs', '1', '--traces', 'all', '-o', 'out'],
      ['out'],
    );
    await press(page, 'few fails in start=5');
    await eventually(() => labels(page)).toEqual(expect.arrayContaining(['Evidence (10 of 30 rows)', 'ill(27)']));
    expect(await page.locator('.ruler text').allTextContents()).toContain('start=5');
    await press(page, 'Show all 30 rows');
    await eventually(() => labels(page)).toContain('Evidence');
    await press(page, 'early holds in start=3');
    await press(page, 'Close the evidence');
    await openTab(page, 'Parameters');
    await enter(page, 'start', '9');
    await press(page, 'early fails in start=1');
    await eventually(() => valueOf(page, 'Time')).toBe('9');
    await enter(page, 'start', '8');
    expect(await page.locator('.finding').isVisible()).toBe(false);
    await openTab(page, 'Experiment');
    await page.locator('.stale', { hasText: 'before your changes' }).waitFor();

    await openTab(page, 'State');
    for (const [filter, found] of [
      ['block(4, 3)', ['heads(block(4,3))']],
      ['block(_,3)', ['heads(block(4,3))']],
      ['bell; ill(27', ['bell', 'ill(27)']],
    ] as const) {
      await enter(page, 'Filter atoms', filter);
      expect(await page.locator('#state tbody th').allTextContents()).toEqual(found);
    }
  });

  test("any of an experiment's runs opens, and its table says what is so", async () => {
    const model = `param rate = 1\ntime 0 to 2\nstate level: real, odd\ngiven level = 2 / (3 * rate)
property low: always level < 0.005\nproperty idle: whenever odd, odd within 1
experiment sweep:\n vary rate = 0 to 250 by 1\n measure top = peak of level\n check low, idle`;
    const run = ['experiment', 'm.leadsto', '--jobs', '1', '--traces', 'none', '-o', 'out'];
    const page = await view({ 'm.leadsto': model }, run, ['out']);
    await openTab(page, 'Experiment');
    const row = (number) =>
      page
        .locator('[aria-label=Runs] tbody tr')
        .nth(number - 1)
        .locator('td')
        .allTextContents();
    await eventually(() => row(2)).toEqual(['0.66667', 'fails', 'vacuous']);
    expect(await row(1)).toEqual([expect.stringMatching(/^error: .+/)]);
    await press(page, 'List more');
    await press(page, 'rate=249');
    await verdict(page, 'low holds in rate=249');
    for (const [search, name] of [
      ['240', 'rate=239'],
      ['rate = 23', 'rate=23'],
    ]) {
      await field(page, 'Find runs').fill(search);
      await field(page, 'Find runs').press('Enter');
      await field(page, name).waitFor();
    }
    await page.locator('.chart [data-runs="251"]').click();
    await eventually(() => page.locator('[aria-label=Runs] tbody th').allTextContents()).toEqual(['251rate=250']);
    await eventually(() => field(page, 'rate=250').isChecked()).toBe(true);
  });

  test('fields show the values in use, Why follows its form, and a bad file can be put right', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    await enter(page, 'View to', '4');
    await fill(page, 'View from', '7');
    await page.keyboard.press('Tab');
    await settled(page);
    for (const key of ['9', 'Tab']) await page.keyboard.press(key);
    await eventually(() => Promise.all([valueOf(page, 'View from'), valueOf(page, 'View to')])).toEqual(['7', '9']);
    await openTab(page, 'Parameters');
    await enter(page, 'delay', '6');
    expect(await page.locator('.ruler text').allTextContents()).toContain('m*');
    for (const refused of ['99', '']) {
      await enter(page, 'delay', refused);
      expect(await valueOf(page, 'delay')).toBe('6');
    }
    await press(page, 'Copy run');
    await enter(page, 'delay', '0');

    await openTab(page, 'Why');
    await field(page, 'Atom').fill('not flees');
    await fill(page, 'Time of the question', '5');
    await press(page, 'Why');
    await eventually(() => page.locator('.answer').textContent()).toMatch(/^flees does not hold/);
    await field(page, 'Run of the question').selectOption('m copy');
    await eventually(() => page.locator('.answer').textContent()).toMatch(/^flees holds/);

    await openFiles(page, { 'a.csv': 'atom,start,end\nalarm,soon,2\n', 'notes.docx': 'PK' });
    await page.locator('.problem', { hasText: 'notes.docx' }).getByRole('button').click();
    await openFiles(page, { 'a.csv': 'atom,start,end\nalarm,1,2\n' });
    await verdict(page, 'quiet fails in a');
    await openFiles(page, { 'b.csv': 'what,begun,over\nalarm,01/02/2024,03/02/2024\n' });
    for (const [header, role] of Object.entries({ what: 'atom', begun: 'start', over: 'end' })) {
      await field(page, `Role of ${header}`).selectOption(role);
      await settled(page);
    }
    await field(page, '--date-order of b.csv').selectOption('dmy');
    await verdict(page, 'quiet fails in b');
    expect(await page.locator('.problem.error').count()).toBe(0);
    expect(await page.locator('.account').first().textContent()).toContain('Layout: intervals');
    expect(await page.locator('.runs label').allTextContents()).toEqual(['a', 'b', 'm*', 'm copy']);
  });

  test('tables open with a preview, observations are dots, and the warnings of the command come along', async () => {
    const sample = (name) => readFileSync(join(ROOT, 'test/trace/samples/exports', name));
    const page = await view({ 'study.xlsx': sample('study.xlsx') });
    expect(await page.locator('.problem').allTextContents()).toEqual([expect.stringMatching(/^study.xlsx.*Diary/)]);
    await openFiles(page, { 'book.xlsx': sample('study.xlsx'), 'stocks.tab': sample('stocks.tab') });
    expect(await field(page, '--sheet of book.xlsx').locator('option').allTextContents()).toContain('Stopwatch');
    expect(await field(page, 'First rows of stocks.tab').textContent()).toContain('Stock[north]');
    await openFiles(page, { 'diary.txt': 'day\tmood\n1\t4\n20000\t4\n50000\t5\n' });
    await enter(page, 'Filter atoms', 'mood');
    const dots = page.locator('.figure circle');
    expect(await dots.count()).toBe(0);
    await field(page, '--read-as of diary.txt').selectOption('observations');
    await eventually(() => dots.count()).toBeGreaterThanOrEqual(3);
  });

  test('an interlevel tree shows the part at fault, and a property across trials sees the trials that did not come', async () => {
    const model = `${ALARM}property heard: eventually alarm
relation prompt: heard, obeys flight, swift\nproperty swift: eventually flees and level < 6
property later: forall traces g, h: g.delay < h.delay implies (first time flees in g) < (first time flees in h)
experiment trials:\n variant quick: delay = 0\n variant slow: delay = 6`;
    const run = ['experiment', 'm.leadsto', '--jobs', '1', '--traces', 'all', '-o', 'out'];
    const page = await view({ 'm.leadsto': model }, run, ['m.leadsto', 'out/traces/quick.jsonl']);
    const cell = (name) => page.getByRole('button', { name, exact: true }).textContent();
    expect(await cell('later holds across runs')).toBe('✓ holds across runs');
    expect(await page.locator('.branched .link').allTextContents()).toEqual([
      'prompt', '(draw the tree)', 'heard', 'obeys flight', 'swift',
    ]); // prettier-ignore
    expect([await cell('swift fails in slow'), await cell('obeys flight holds in slow')]).toEqual([
      '✗ at fault',
      '✓ holds',
    ]);
    await press(page, 'Draw the tree of prompt');
    expect(String(await downloaded(page, 'Export the tree as SVG'))).toMatch(/>swift<.*\s*.*>fails, at fault</);
  });

  test('a model is played by keys, controls and the plane, and what was played replays, is checked and says why', async () => {
    const page = await view({ 'game.leadsto': GAME });
    const step = async (count = 1) => {
      for (let i = 0; i < count; i++) await page.keyboard.press('.');
      await settled(page);
    };
    await page.locator('.board text').first().waitFor();
    await step();
    await page.keyboard.down('ArrowRight');
    await step(3);
    await page.keyboard.up('ArrowRight');
    await step();
    await field(page, 'Who').selectOption('bo');
    const [tick, row] = await Promise.all(
      ['6', '3'].map((text) => page.locator(`.board text:text-is("${text}")`).first().boundingBox()),
    );
    await page.mouse.click(tick.x + tick.width / 2, row.y + row.height / 2);
    await step(2);
    await verdict(page, 'far holds in played');
    await field(page, 'Speed of the game').selectOption('4');
    await press(page, 'Go');
    await page.locator('.clock', { hasText: 'time 10 of 10' }).waitFor();
    await settled(page);

    const files = {
      'played.jsonl': await downloaded(page, 'Save trace'),
      'moves.csv': await downloaded(page, 'Save moves'),
    };
    expect(String(files['moves.csv']).trim().split(/\r?\n/).slice(1).sort()).toEqual([
      '"call(bo,spot(6,3))",5,6,true',
      'push(1),1,4,true',
    ]);
    const [played] = readTraces('played.jsonl', files['played.jsonl']);
    const model = load(GAME);
    expect(
      firstDifference(played, simulate(model, { inputs: readTraces('moves.csv', files['moves.csv']) })),
    ).toBeUndefined();
    expect(check(model, played)[0].verdict).toBe('holds');
    expect(formatExplanation(explain(played, 'x(ann)', 4))).toContain('that was played');
    await press(page, 'Why away(ann) at 4');
    await eventually(() => page.locator('.answer').textContent()).toMatch(/^away\(ann\) holds from 4.*walk/s);
  });

  test('the verdicts, refusals and warnings are those of check', async () => {
    const folder = join(ROOT, 'test/conformance/checking');
    const names = ['learning.fm', 'slow.tr', 'fast.tr'];
    const page = await view(Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')])));
    const agrees = async (cwd, args) => {
      const { stdout, stderr } = leadsto(['check', ...args, '--json'], { cwd });
      const { results, refused } = JSON.parse(stdout);
      const expected = [
        ...results.map((each) => `${each.property} ${each.verdict}`),
        ...refused.map((each) => `${each.property} cannot`),
      ];
      const cells = await page
        .locator('.verdicts .cell')
        .evaluateAll((all) => all.map((each) => each.title.split(' ', 2).join(' ')));
      expect(new Set(cells)).toEqual(new Set(expected));
      expect(await page.locator('.problem').count()).toBe(stderr.match(/(warning|error): /g)?.length ?? 0);
      return cells;
    };
    expect((await agrees(folder, names)).filter((cell) => cell.startsWith('other_runs'))).toEqual([
      'other_runs_cut_nothing holds',
    ]);
    const odd = 'denotes(lost, holds(state(trace1, 1), pases, true)).\ndenotes(broken, nonsense(1)).\n';
    await openFiles(page, { 'learning.fm': odd });
    const cwd = scratch({ 'learning.fm': odd });
    expect(await agrees(cwd, ['learning.fm', ...names.slice(1).map((name) => join(folder, name))])).toContain(
      'broken cannot',
    );
  });
});
