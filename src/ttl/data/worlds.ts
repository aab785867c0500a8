import type { Trace } from '../../trace/trace.js';
import { World } from './world.js';

const WORLDS = new WeakMap<Trace, World>();

/** The world of one trace is kept with it, so that all its properties and measures share the indexes. */
export function worldOf(trace: Trace): World {
  let world = WORLDS.get(trace);
  if (!world) WORLDS.set(trace, (world = new World([trace])));
  return world;
}
