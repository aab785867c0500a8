import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Store } from '../../viewer/state/store.js';
import { leadsto, scratch } from '../support/cli.js';
import { ALARM } from './support.js';

test('a page holds what a model uses, but no folder above it and no column that was passed over', () => {
  const cwd = scratch({
    'study/m.leadsto': 'use "parts/alarm.leadsto"',
    'study/parts/alarm.leadsto': ALARM,
    'study/drill.csv': 'atom,start,end,address\nalarm,1,2,High Street\n',
  });
  expect(leadsto(['view', join(cwd, 'study/m.leadsto'), 'study/drill.csv', '-o', 'p.html'], { cwd }).status).toBe(0);
  const page = readFileSync(join(cwd, 'p.html'), 'utf8');
  const { files } = JSON.parse(/id="data">(.*?)<\/script>/.exec(page)![1]);
  const pieces = [...page.matchAll(/^<script type="application\/gzip">(.*)<\/script>$/gm)].map((match) => match[1]);
  expect(files.map(({ name }) => name)).toEqual(['m.leadsto', 'parts/alarm.leadsto', 'drill.jsonl']);
  const trace = gunzipSync(Buffer.from(pieces[files[2].pieces[0]], 'base64')).toString();
  expect(trace).toContain('alarm');
  expect(trace).not.toContain('High Street');
});

test.each([
  [['m.leadsto', '-o', 'p.svg'], 'End the name in .html'],
  [['gone.jsonl', '-o', 'p.html'], 'gone.jsonl'],
  [['notes.doc', '-o', 'p.html'], 'is not named as a model'],
  [['bad.leadsto', '-o', 'p.html'], 'bad.leadsto:1'],
  [['m.leadsto', '--port', '70000'], 'at most 65535'],
])('view %j is refused, and writes nothing', (args, message) => {
  const cwd = scratch({ 'm.leadsto': ALARM, 'notes.doc': '', 'bad.leadsto': 'rule ->> ->>' });
  const { status, stderr } = leadsto(['view', ...args], { cwd });
  expect(stderr).toContain(message);
  expect(status).toBe(2);
  expect(existsSync(join(cwd, args.at(-1)!))).toBe(false);
});

test('one gesture is one step of undo, and an undo leaves other changes alone', () => {
  const store = new Store({ rate: 0, cursor: 0 });
  for (const [rate, time] of [[1, 0], [2, 100], [3, 5000]]) store.change('drag', (draft) => (draft.rate = rate), time); // prettier-ignore
  store.set((draft) => (draft.cursor = 9));
  store.undo();
  expect(store.state).toEqual({ rate: 2, cursor: 9 });
  store.undo();
  expect(store.state).toEqual({ rate: 0, cursor: 9 });
  store.redo();
  expect(store.state).toEqual({ rate: 2, cursor: 9 });
});
