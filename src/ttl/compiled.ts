import type { TermTable } from '../core/term-table.js';
import type { Trace } from '../trace/trace.js';
import { World } from './data/world.js';
import type { Context, ContextOptions } from './lower/context.js';
import { newContext } from './lower/formulas.js';

const WORLDS = new WeakMap<Trace, World>();

/** A table of terms that has gathered this many, from one trace after another, is given up. */
const MOST_SHARED_TERMS = 100_000;

/** The world of one trace is kept with it, so that all its properties and measures share the indexes. */
export function worldOf(trace: Trace, terms?: TermTable): World {
  let world = WORLDS.get(trace);
  if (!world || (terms && terms !== world.terms)) WORLDS.set(trace, (world = new World([trace], [], terms)));
  return world;
}

/** Keeps what a property or a measure was compiled to, and compiles again only for a trace that this does not fit. */
export class CompiledCache<Source extends object, Compiled> {
  private readonly kept = new WeakMap<Source, { context: Context; terms: TermTable; compiled: Compiled }>();

  constructor(private readonly compile: (source: Source, context: Context) => Compiled) {}

  use<Result>(
    source: Source,
    trace: Trace,
    options: ContextOptions,
    work: (compiled: Compiled, context: Context) => Result,
  ): Result {
    let kept = this.kept.get(source);
    try {
      if (!kept || kept.terms.size > MOST_SHARED_TERMS || !kept.context.moveTo(worldOf(trace, kept.terms), options)) {
        const context = newContext(worldOf(trace), false, options);
        this.kept.set(
          source,
          (kept = { context, terms: context.world.terms, compiled: this.compile(source, context) }),
        );
      }
      return work(kept.compiled, kept.context);
    } finally {
      kept?.context.leave();
    }
  }
}
