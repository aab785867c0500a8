// Flies Blue from outside, as a flight simulator would, against the Red of model.leadsto.
// Run it with: npx tsx fly-blue.ts
import { fileURLToPath } from 'node:url';
import { formatTerm, intervals, start, type Run } from 'leadsto';
import { loadFile, writeTraceFile } from 'leadsto/node';

interface Point {
  x: number;
  y: number;
}

// Kilometres, seconds and radians.
const SPEED = 0.45;
const TURN_RATE = 0.3;
const FLANK_DISTANCE = 8;

const model = loadFile(fileURLToPath(new URL('model.leadsto', import.meta.url)), { settings: { blue: 'outside' } });
const run = start(model);
const dt = run.dt as number;
const blue = { x: 32, y: 30, heading: -0.75 * Math.PI };

while (!run.done) {
  run.feedValue('x(blue)', blue.x);
  run.feedValue('y(blue)', blue.y);
  run.feedValue('heading(blue)', (blue.heading * 180) / Math.PI);
  run.step();

  const turn = bearing(blue, goal(run)) - blue.heading;
  const shorterTurn = Math.atan2(Math.sin(turn), Math.cos(turn));
  blue.heading += Math.max(-TURN_RATE * dt, Math.min(TURN_RATE * dt, shorterTurn));
  Object.assign(blue, ahead(blue, blue.heading, SPEED * dt));
}

const trace = run.finish();
const events = ['performs(red, _)', 'launched(sam)', 'destroyed(red)'].flatMap((pattern) => intervals(trace, pattern));
for (const event of events.sort((a, b) => a.start - b.start))
  console.log(`${event.start} s: ${formatTerm(event.atom)}`);
writeTraceFile('fly-blue.jsonl', trace);
console.log('Wrote fly-blue.jsonl. See it with: leadsto view fly-blue.jsonl');

/** Blue gets on the far side of Red from the site, so that Red flees into the trap. Once it has sprung, Blue leaves. */
function goal(world: Run): Point {
  if (world.read('launched(sam)').length > 0) return position(world, 'objective');
  const red = position(world, 'red');
  return ahead(red, bearing(position(world, 'sam'), red), FLANK_DISTANCE);
}

function position(world: Run, thing: string): Point {
  return { x: Number(world.value(`x(${thing})`)), y: Number(world.value(`y(${thing})`)) };
}

function bearing(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

function ahead(from: Point, heading: number, distance: number): Point {
  return { x: from.x + distance * Math.cos(heading), y: from.y + distance * Math.sin(heading) };
}
