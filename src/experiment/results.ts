import type { Term } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import { conditionOfRun, runCount } from './design.js';
import type { Plan, RunRecord, Verdict } from './plan.js';

const VERDICTS: readonly (Verdict | null)[] = [null, 'holds', 'vacuous', 'fails', 'cut-short'];

/** The finished runs, in typed columns: a run takes a byte, eight for each measure and one for each property. */
export class Results {
  private readonly finished: Uint8Array;
  private readonly numbers: Float64Array;
  private readonly verdicts: Uint8Array;
  /** Measures that are not numbers, by their place in `numbers`. */
  private readonly terms = new Map<number, Term>();
  private readonly errors = new Map<number, string>();
  private readonly warnings = new Map<number, string>();
  private readonly defaults = new Map<number, Settings>();

  constructor(readonly plan: Plan) {
    const rows = runCount(plan.design) + 1;
    this.finished = new Uint8Array(rows);
    this.numbers = new Float64Array(rows * plan.measures.length);
    this.verdicts = new Uint8Array(rows * plan.properties.length);
  }

  has(run: number): boolean {
    return this.finished[run] === 1;
  }

  /** Of two records of one run the first stands, unless it is an error. */
  add({ run, error, warning, measures, verdicts, defaults }: RunRecord): void {
    if (this.has(run) && !this.errors.has(run)) return;
    this.finished[run] = 1;
    if (error === undefined) this.errors.delete(run);
    else this.errors.set(run, error);
    if (warning === undefined) this.warnings.delete(run);
    else this.warnings.set(run, warning);
    if (defaults) this.defaults.set(conditionOfRun(this.plan.design, run), defaults);
    this.plan.measures.forEach((_, i, { length }) => {
      const value = measures[i] ?? NaN;
      this.numbers[run * length + i] = typeof value === 'number' ? value : NaN;
      if (typeof value !== 'number') this.terms.set(run * length + i, value);
    });
    this.plan.properties.forEach((_, i, { length }) => {
      this.verdicts[run * length + i] = VERDICTS.indexOf(verdicts[i] ?? null);
    });
  }

  errorOf(run: number): string | undefined {
    return this.errors.get(run);
  }

  get hasWarnings(): boolean {
    return this.warnings.size > 0;
  }

  /** The messages and the values that are not numbers. */
  *texts(): Generator<string> {
    for (const values of [this.errors, this.warnings, this.terms, this.defaults])
      for (const value of values.values()) yield JSON.stringify(value);
  }

  warningOf(run: number): string | undefined {
    return this.warnings.get(run);
  }

  measureOf(run: number, measure: number): Term | null {
    const place = run * this.plan.measures.length + measure;
    return Number.isNaN(this.numbers[place]) ? (this.terms.get(place) ?? null) : this.numbers[place];
  }

  verdictOf(run: number, property: number): Verdict | null {
    return VERDICTS[this.verdicts[run * this.plan.properties.length + property]];
  }

  defaultsOf(condition: number): Settings | undefined {
    return this.defaults.get(condition);
  }

  recordOf(run: number): RunRecord {
    return {
      run,
      error: this.errorOf(run),
      warning: this.warningOf(run),
      measures: this.plan.measures.map((_, i) => this.measureOf(run, i)),
      verdicts: this.plan.properties.map((_, i) => this.verdictOf(run, i)),
      defaults: this.defaultsOf(conditionOfRun(this.plan.design, run)),
    };
  }
}
