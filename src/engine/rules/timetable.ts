import type { Timer } from '../agenda.js';
import type { Runtime } from '../runtime.js';
import { Cells, EFFECT_HEAD } from '../store/cells.js';
import type { Consequence } from './consequence.js';

/** What is kept for each binding. It is on from `START` for `LENGTH`, and its effects lie from `FROM` up to `TO`. */
const [START, LENGTH, PERIOD, BINDING, FROM, TO, FIELDS] = [0, 1, 2, 3, 4, 5, 6];

/** The repeats of a fact whose effects are the same each time. They are computed once, and switched on and off. */
export class Timetable implements Timer {
  private readonly runtime: Runtime;
  private readonly fields = new Cells();
  private readonly effects = new Cells();
  private firstEntry = 0;

  constructor(
    private readonly consequence: Consequence,
    private readonly bindings: Cells,
  ) {
    this.runtime = consequence.context.support.runtime;
  }

  /** The binding at `offset` first holds from a later tick, for less than its period. */
  add(offset: number, start: number, length: number, period: number): void {
    const { fields, runtime } = this;
    if (start >= runtime.end) return;
    const entry = runtime.agenda.addTimer(this);
    if (fields.length === 0) this.firstEntry = entry;
    const at = (entry - this.firstEntry) * FIELDS;
    fields.extend(at + FIELDS - fields.length);
    fields.data.set([start, length, period, offset, -1, -1], at);
    runtime.agenda.setTimer(entry, start);
  }

  ring(entry: number, tick: number): void {
    const { runtime } = this;
    const fields = this.fields.data;
    const at = (entry - this.firstEntry) * FIELDS;
    if (fields[at + FROM] < 0) this.compute(at);
    const starting = tick === fields[at + START];
    const { source, transient } = this.consequence;
    const { data } = this.effects;
    for (let effect = fields[at + FROM] | 0, to = fields[at + TO] | 0; effect < to;) {
      const header = data[effect] | 0;
      const state = runtime.states[header >> 1];
      if (state.persistent) {
        if (starting) state.assign(data, effect + EFFECT_HEAD, source, (header & 1) === 0);
      } else if (starting) data[effect + 1] = state.support(data, effect + EFFECT_HEAD, source);
      else state.withdraw(data[effect + 1] | 0, source);
      effect += EFFECT_HEAD + state.arity;
    }
    if (starting) fields[at + START] += fields[at + PERIOD];
    const next = starting && transient ? tick + fields[at + LENGTH] : fields[at + START];
    if (next < runtime.end) runtime.agenda.setTimer(entry, next);
  }

  private compute(at: number): void {
    const { effects, consequence } = this;
    const fields = this.fields.data;
    fields[at + FROM] = effects.length;
    consequence.effects(this.bindings.data, fields[at + BINDING], fields[at + BINDING] + 1, 0, 0, effects);
    fields[at + TO] = effects.length;
  }
}
