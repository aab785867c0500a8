import { expect, test } from 'vitest';
import { parseAtom } from '../../src/core/parse-term.js';
import { check, firstDifference, intervals, load, readTraces, simulate, writeTraces } from '../../src/index.js';
import { playableOf } from '../../src/library/controls.js';
import { Playthrough } from '../../src/library/play.js';
import { assetPath } from '../../src/node/assets.js';
import { loadFile } from '../../src/node/sources.js';
import { movesBefore, withMove } from '../../viewer/play/moves.js';

const LAMP = `time 0 to 10
input state bell, level: real
input persistent state lit
persistent state rings: integer
state noise: real
given rings = 0 initially
rule count when bell: rings = rings + 1
rule hum every dt: level = L ->> noise = L + uniform(0, 1)
`;

function movesOf(file, script) {
  const game = playableOf(file);
  return script.reduce((moves, [time, text, act = 'once']) => withMove(game, moves, time, parseAtom(text), act), []);
}

const spans = (trace, pattern) => intervals(trace, pattern).map(({ start, end }) => [start, end]);

test('a move lasts as its kind says, however the run is advanced, and the trace holds what makes it again', () => {
  const file = load(LAMP);
  const moves = movesOf(file, [
    [0, 'bell'], [1, 'level = 2'], [2, 'bell', 'on'], [2, 'lit', 'on'], [3, 'level = 5', 'on'], [4, 'level = 2', 'off'],
    [4, 'bell', 'off'], [6, 'bell', 'on'], [6, 'bell', 'off'], [6, 'lit', 'off'], [7, 'level = 0', 'clear'],
  ]); // prettier-ignore
  const live = new Playthrough(file, { seed: 3 });
  const [trace] = [1, 2, 5, 3, 8].map((time) => live.traceUntil(moves, time)).slice(-1);
  expect(['bell', 'level(2)', 'level(5)', 'lit'].map((pattern) => spans(trace, pattern).join(' '))).toEqual([
    '0,1 2,4 6,7', '1,3', '3,7', '2,6',
  ]); // prettier-ignore
  const [saved] = readTraces('a.jsonl', writeTraces('a.jsonl', trace));
  expect(saved.data.replay.until).toBe(8);
  expect(firstDifference(saved, simulate(file, { ...saved.data.replay, seed: saved.data.seed }))).toBeUndefined();
  expect(spans(live.traceUntil(movesBefore(moves, 2), 9), 'level(_)')).toEqual([[1, 9]]);
});

test.each([
  ['button "A" rings = 1', 'is not declared as one'],
  ['button "A" level', 'says all of what it sets'],
  ['click "A" bell', 'neither X nor Y'],
  ['hold "A" key "shift" bell', 'There is no key "shift"'],
  ['hold "A" key "a" bell\n button "B" key "A" lit', 'already works "A"'],
])('the control %s is refused', (control, message) => {
  expect(() => load(`${LAMP}draw controls:\n ${control}`)).toThrow(message);
});

test('Red is lured into the trap only if Blue is flown there', () => {
  const file = loadFile(assetPath('specs/sam-trap/play.leadsto'));
  const verdicts = (script) =>
    check(file, new Playthrough(file, {}).traceUntil(movesOf(file, script), 150)).map(({ verdict }) => verdict);
  expect(verdicts([])).toEqual(['fails', 'fails', 'fails']);
  expect(verdicts([[0, 'waypoint_x = 5'], [0, 'waypoint_y = -5']])).toEqual(['holds', 'holds', 'holds']); // prettier-ignore
});

test('a unit that is sent into the gas resists', () => {
  const file = loadFile(assetPath('specs/toxic-city/play.leadsto'));
  const moves = movesOf(file, [[100, 'order(police1, move_to(block(2, 3)))']]);
  expect(spans(new Playthrough(file, {}).traceUntil(moves, 220), 'task(police1, resist)')).not.toEqual([]);
});
