import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, limitFlag } from '../../src/core/limits.js';
import { readTraces } from '../../src/load/traces.js';
import { csv, shown } from './support.js';

const page = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const PAGE = page('formats');
const blocks = (language) =>
  [...PAGE.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(([, text]) => text);

test("the manual's files read as it says", () => {
  expect(
    blocks('csv').map((text) => csv(text, text.includes('Person') ? { columns: { Person: 'argument' } } : {})),
  ).toEqual([
    ['1..8', "mood('Kim',0.7) 1 2", 'wind 6 8 false'],
    ['0..3', 'mood(kim,0.5) 0 1.5', 'rain 0 1.5', 'sky(clear) 0 1.5', 'sky(cloudy) 1.5 3'],
    ['0..20', 'stress(ann,0.2) 0 10', 'stress(ann,0.8) 10 20', 'stress(bo,0.4) 10 20', 'stress(bo,0.9) 0 10'],
    ['0..13', 'enters(ann) 0 1', 'greets(ann,bo) 12 13'],
  ]);
  expect(readTraces('a.jsonl', blocks('json')[0]).map(shown)).toEqual([
    ['0..10', 'mood(kim,0.5) 0 1', 'mood(kim,0.7) 1 2'],
  ]);
});

test.each(Object.entries(DEFAULT_LIMITS))('the manual gives the limit on %s', (limit, value) => {
  expect(page('commands')).toContain(`| \`${limitFlag(limit)}\` | ${value} |`);
});
