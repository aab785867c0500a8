import { sort } from 'd3';
import { equalTerms } from '../../src/core/term.js';
import type { Diagnostic, Term, Trace } from '../../src/index.js';
import { ALL_RUNS, type State } from '../state/state.js';
import type { CheckedRun, Loading, Outcome, Outline } from '../work/jobs.js';
import { revive } from '../work/revive.js';
import type { Verdict } from '../work/verdicts.js';
import { emptyWorkspace, type GivenFile, type Project, type Run, type Workspace } from '../work/workspace.js';
import type { Engine } from './engine.js';
import { adjusted, declaredOnly, isCheckedOn, runsOf, shownRuns, sourcesOf } from './runs.js';

export interface Result {
  /** All that decided it. */
  readonly recipe: string;
  readonly key: string;
  readonly trace?: Trace;
  readonly problems: readonly Diagnostic[];
  /** It is not the run that was opened, since the user has edited or set something. */
  readonly changed: boolean;
  /** The model has refused what is now set, so this is the last run that it made. */
  readonly isRefused?: boolean;
  readonly serial: number;
}

/** The verdicts of one project's properties on its runs. */
export interface Checked extends Outcome<readonly Verdict[]> {
  readonly recipe: string;
  readonly project: string;
  readonly runs: readonly string[];
}

/** What has been computed so far. Each part is replaced, never changed, so that panels can tell when to redraw. */
export class Evaluation {
  workspace: Workspace = emptyWorkspace();
  outlines: ReadonlyMap<string, Outline & { readonly recipe: string }> = new Map();
  runs: readonly Run[] = [];
  results: ReadonlyMap<string, Result> = new Map();
  checks: ReadonlyMap<string, Checked> = new Map();
  /** What is being worked on, for the user. */
  activity = 'Opening';
  private serial = 0;

  constructor(
    private readonly engine: Engine,
    private readonly current: () => State,
  ) {}

  async open(files: readonly GivenFile[]): Promise<void> {
    this.activity = 'Opening';
    this.workspace = await this.engine.call('open', [files]);
    for (const [key, data] of this.workspace.traces) this.engine.traces.set(key, revive(data));
    this.outlines = new Map([...this.outlines].filter(([id]) => this.project(id)));
    this.checks = new Map([...this.checks].filter(([id]) => this.project(id)));
  }

  /** Does what is out of date. It pauses after each piece, and says whether that is a good place to start over. */
  async *steps(): AsyncGenerator<boolean> {
    const state = this.current();
    for (const project of this.workspace.projects) await this.outline(project, state);
    this.listRuns(state);
    // Ready traces show at once. Of the others, the longest out of date go first, so that a drag reaches each in turn.
    for (const run of this.runs) if (this.isAsRecorded(run, state)) await this.simulate(run, state);
    const shown = shownRuns(this.runs, state);
    yield false;
    for (const run of sort(
      this.runs,
      (each) => !shown.includes(each),
      ({ id }) => this.results.get(id)?.serial ?? 0,
    )) {
      await this.simulate(run, state);
      this.forgetUnused();
      yield true;
    }
    for (const project of this.workspace.projects) await this.check(project, state);
  }

  project(id?: string): Project | undefined {
    return this.workspace.projects.find((project) => project.id === id);
  }

  /** A run's name, with `*` if it is not the run that was opened. */
  titleOf(id: string, name: string): string {
    return this.results.get(id)?.changed ? `${name}*` : name;
  }

  hasErrors(project?: string): boolean {
    return this.outlines.get(project ?? '')?.problems.some(isError) ?? false;
  }

  /** While a file has errors, what it last declared stays, and so do its runs. */
  private async outline(project: Project, state: State): Promise<void> {
    const sources = sourcesOf(project, this.workspace, state);
    const [recipe, earlier] = [JSON.stringify(sources), this.outlines.get(project.id)];
    if (earlier?.recipe === recipe) return;
    this.activity = 'Reading the model';
    const { declares = earlier?.declares, ...outline } = await this.engine.call('outline', [{ sources }]);
    this.outlines = new Map(this.outlines).set(project.id, { ...outline, recipe, declares });
  }

  private listRuns(state: State): void {
    const runs = runsOf(this.workspace, this.outlines, state);
    if (JSON.stringify(runs) === JSON.stringify(this.runs)) return;
    const exists = (id: string): boolean => runs.some((run) => run.id === id);
    this.runs = runs;
    this.results = new Map([...this.results].filter(([id]) => exists(id)));
  }

  private loadingOf(project: Project, run: Run, state: State): Loading {
    const settings = declaredOnly(adjusted(run, state).settings, this.outlines.get(project.id));
    return { sources: sourcesOf(project, this.workspace, state), settings, until: run.until };
  }

  private isChanged(run: Run, state: State): boolean {
    const project = this.project(run.project);
    if (!project) return false;
    const { settings = {} } = this.loadingOf(project, run, state);
    const { parameters = [] } = this.outlines.get(project.id)?.declares ?? {};
    const isOwn = ({ name, value }: (typeof parameters)[number]): boolean =>
      !(name in settings) || equalTerms(settings[name], run.settings[name] ?? value);
    const isEdited = project.files.some(([, id]) => id in state.edits);
    return isEdited || (adjusted(run, state).seed ?? 1) !== (run.seed ?? 1) || !parameters.every(isOwn);
  }

  private isAsRecorded(run: Run, state: State): boolean {
    return this.engine.traces.has(run.recorded ?? '') && !this.isChanged(run, state);
  }

  private async simulate(run: Run, state: State): Promise<void> {
    const project = this.project(run.project);
    const loading = project && this.loadingOf(project, run, state);
    const recorded = this.isAsRecorded(run, state) ? run.recorded : undefined;
    const wanted = { ...adjusted(run, state), settings: {}, shownAtFirst: undefined };
    const recipe = recorded ?? JSON.stringify([loading, wanted]);
    if (this.results.get(run.id)?.recipe === recipe) return;
    const key = recorded ?? `run ${this.serial}`;
    const about = { recipe, key, changed: this.isChanged(run, state), serial: ++this.serial };
    let problems: readonly Diagnostic[] = [];
    if (!recorded) {
      if (!loading || this.hasErrors(run.project)) return;
      this.activity = `Running ${run.name}`;
      const outcome = await this.engine.call('simulate', [key, loading, wanted], run.inputs);
      if (outcome.value) this.engine.adopt(key, revive(outcome.value));
      problems = outcome.problems;
    }
    const [trace, earlier] = [this.engine.traces.get(key), this.results.get(run.id)];
    // A value that the model refuses leaves the last good trace on show.
    const result = trace || !earlier ? { ...about, trace } : { ...earlier, recipe, isRefused: true };
    this.results = new Map(this.results).set(run.id, { ...result, problems });
  }

  /** One check of all the runs, as on the command line: a classic property or a warning may be about them together. */
  private async check(project: Project, state: State): Promise<void> {
    const { id } = project;
    const runs = this.runs.filter((run) => {
      const result = this.results.get(run.id);
      // A game is checked when it is paused.
      if (state.player?.isRunning && state.player.run === run.id) return false;
      return (
        result?.trace && !result.problems.some(isError) && isCheckedOn(project, run, this.workspace, this.outlines)
      );
    });
    if (runs.length === 0) {
      if (this.checks.has(id)) this.checks = new Map([...this.checks].filter(([each]) => each !== id));
      return;
    }
    const checked = runs.map((run): CheckedRun => ({
      ...{ name: run.name, alias: run.alias, key: (this.results.get(run.id) as Result).key },
      settings: declaredOnly(adjusted(run, state).settings, this.outlines.get(id)),
    }));
    // What the user has set for every run is what --set would be.
    const isShared = ([name, value]: [string, Term]): boolean =>
      checked.every(({ settings }) => name in settings && equalTerms(settings[name], value));
    const given = { ...state.adjustments[runs[0].id]?.settings, ...state.adjustments[ALL_RUNS]?.settings };
    const settings = Object.fromEntries(Object.entries(given).filter(isShared));
    const loading = { sources: sourcesOf(project, this.workspace, state), settings };
    const [recipe, earlier] = [JSON.stringify([loading, checked]), this.checks.get(id)];
    if (earlier?.recipe === recipe) return;
    this.activity = 'Checking';
    const keys = checked.map(({ key }) => key);
    const { value, problems: all } = await this.engine.call('check', [loading, checked], keys);
    // As with check --run: the names in a file were held to its own model, so an atom that its runs lack is no slip.
    const areOwn = runs.every((run) => run.project === id);
    const problems = all.filter(({ code }) => !areOwn || code !== 'absent-atom');
    // While the text has errors, the last good verdicts stay.
    const verdicts = value || !earlier ? { value, runs: runs.map((run) => run.id) } : earlier;
    this.checks = new Map(this.checks).set(id, { ...verdicts, problems, recipe, project: id });
  }

  private forgetUnused(): void {
    const made = [...this.results.values()].map(({ key }) => key);
    this.engine.forgetAllBut(new Set([...this.workspace.traces.keys(), ...made]));
  }
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === 'error';
}
