import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseScream } from '../../src/scream/parse.js';
import * as paper from './paper.js';
import { run } from './support.js';

const read = (name) => readFileSync(new URL(`../../specs/toxic-city/${name}`, import.meta.url), 'utf8');
const responder = read('responder.scream');
const hear = (model) => run(responder, model, { 'emotions.scream': read('emotions.scream') });
const say = (command, time) =>
  `given raw(ann, ${command}) = 1, raw(ann, 'hear-command') = 1 during ${time} to ${time + 3}\n`;
const moveTo = (place) => `'Curr-cmd-move-to'(${place})`;
const toPark = say("'rcv-move-command'(park)", 0);

test("the responder has the paper's Curr-cmd-move-to, and the paper's scope", () => {
  const statements = parseScream({ name: 'responder.scream', text: responder });
  const cues = ({ links }) => links.map(({ name, weight }) => [name.text, weight.value]);
  const [printed] = parseScream({ name: 'paper.scream', text: paper.MOVE_TO });
  expect(cues(statements.find(({ name }) => name.text === 'Curr-cmd-move-to'))).toEqual(cues(printed));
  const count = (...kinds) => statements.filter(({ kind }) => kinds.includes(kind)).length;
  expect(count('S', 'XQ')).toBeGreaterThan(50);
  expect(count('c', 'S', 'XQ')).toBeGreaterThanOrEqual(80);
});

test('a command outlasts the words', () => {
  const { level, value } = hear(toPark);
  expect(level("'rcv-move-command'(park)", 5)).toBe(0);
  expect(level(moveTo('park'), 19)).toBe(1);
  expect(value('choice(ann)')).toEqual({ name: 'move_to', args: ['park'] });
});

test('it ends on arrival, and not on passing another place', () => {
  const route =
    "given raw(ann, 'self-at'(mall)) = 1 during 5 to 8\ngiven raw(ann, 'self-at'(park)) = 1 during 10 to 14";
  const { level, value } = hear(toPark + route);
  expect([9.9, 13, 19].map((time) => level(moveTo('park'), time))).toEqual([1, 0, 0]);
  expect(value('choice(ann)')).toBe('none');
});

test.each([
  ['another place', "'rcv-move-command'(mall)", moveTo('mall')],
  ['other work in the same place', "'rcv-shelter-command'(park)", "'Curr-cmd-shelter'(park)"],
])('it ends on a newer command: %s', (_, command, current) => {
  const { level } = hear(toPark + say(command, 8));
  expect([level(moveTo('park'), 7.9), level(moveTo('park')), level(current)]).toEqual([1, 0, 1]);
});

test('it survives being repeated', () => {
  expect(hear(toPark + say("'rcv-move-command'(park)", 8)).level(moveTo('park'))).toBe(1);
});

test('a culture changes what the same situation evokes', () => {
  const both = (...cues) => cues.map((cue) => `given raw(ann, ${cue}) = 1, raw(bo, ${cue}) = 1\n`).join('');
  const anger = (culture, cues) => {
    const { value } = hear(`given profile(bo, ${culture})\n${cues}`);
    return ['ann', 'bo'].map((agent) => value(`emotion(${agent},anger)`));
  };
  const centre = (weight, target) => expect.closeTo((0.3 * 0.1 + weight * target) / (0.3 + weight), 2);
  expect(anger('deferential', both("'Forced'"))).toEqual([centre(1, 0.7), centre(1, 0.3)]);
  expect(anger('communal', both("'see-teammate-down'"))).toEqual([centre(0.4, 0.7), centre(1, 0.9)]);
});
