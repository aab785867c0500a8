import type { Settings, Source } from '../../src/index.js';
import { inputNames, runCount } from '../../src/library/study.js';
import { ALL_RUNS, type State } from '../state/state.js';
import type { Outline } from '../work/jobs.js';
import { runOfStudy, spread, usualRuns } from '../work/study.js';
import { baseName, findNamed, type Project, type Run, type Study, type Workspace } from '../work/workspace.js';

/** More than these, side by side, do not fit on a laptop's screen. */
const SHOWN_AT_FIRST = 5;

export type Outlines = ReadonlyMap<string, Outline>;

export function textOf({ files }: Workspace, { edits }: Pick<State, 'edits'>, id: string): string {
  return edits[id]?.text ?? files.find((file) => file.id === id)?.text ?? '';
}

/** A project's own files, then the others, in case an edit makes it use one of them. */
export function sourcesOf(project: Project, workspace: Workspace, state: State): Source[] {
  const others = workspace.files.filter(
    (file) => !project.files.some(([name, id]) => id === file.id || name === file.name),
  );
  return [...project.files, ...others.map(({ name, id }) => [name, id])].map(([name, id]) => ({
    name,
    text: textOf(workspace, state, id),
  }));
}

/** The folders' experiments, and those that the opened files declare. */
export function studiesOf(workspace: Workspace, outlines: Outlines): Study[] {
  const declared = workspace.projects.flatMap(({ id, opened }): Study[] => {
    const plan = outlines.get(id)?.declares?.plan;
    if (!opened || !plan || workspace.studies.some((study) => study.project === id)) return [];
    const keysOf = (name: string): string[] =>
      findNamed(Object.entries(workspace.inputs), ([each]) => each, name)?.[1] ?? [];
    const inputs = Object.fromEntries(inputNames(plan.design).map((name) => [name, keysOf(name)]));
    return [{ id: plan.experiment ?? id, project: id, plan, inputs }];
  });
  return [...workspace.studies, ...declared];
}

/** An opened model of which there is no trace runs as its experiment's variants, or else as it stands. */
function ownRuns(project: string, study: Study | undefined, outline: Outline | undefined): Run[] {
  if (study?.plan.design.variants.length) return usualRuns(study).map((number) => runOfStudy(study, number));
  const fed = study?.plan.design.base.inputs.flatMap((name) => study.inputs[name]) ?? [];
  return (outline?.declares?.members ?? []).map((member) => ({
    ...{ project, member, settings: {}, inputs: fed },
    id: `${project}/${member ?? ''}`,
    name: member ?? baseName(project).replace(/\.\w+$/, ''),
  }));
}

/** The runs that were opened, those that the opened models make, and those that the user has added. */
export function runsOf(workspace: Workspace, outlines: Outlines, { added }: State): Run[] {
  const studies = studiesOf(workspace, outlines);
  const [first, unshown] = [[...workspace.runs], [] as Run[]];
  for (const { id } of workspace.projects.filter(({ opened }) => opened)) {
    const given = workspace.runs.filter((run) => run.project === id).map(({ name }) => name);
    const study = studies.find(({ project }) => project === id);
    const own = ownRuns(id, study, outlines.get(id));
    if (given.length === 0) first.push(...own);
    // Where only some of an experiment's runs came, the others are made too, or a property across them would mislead.
    else if (study && !study.table && given.every((name) => own.some((run) => run.name === name)))
      unshown.push(...own.filter(({ name }) => !given.includes(name)));
  }
  const all = [...first, ...unshown];
  for (const { id, name, copyOf, study, number = 1, played } of added) {
    const design = studies.find((each) => each.id === study);
    const run =
      design && number <= runCount(design.plan.design)
        ? runOfStudy(design, number)
        : all.find((each) => each.id === copyOf);
    if (run && !all.some((each) => each.id === id))
      all.push({
        ...run,
        id,
        name,
        alias: undefined,
        ...(played && { played, inputs: [], recorded: undefined, only: undefined, until: undefined }),
      });
  }
  const names = new Set<string>();
  const shown = spread(first.length, first.length > SHOWN_AT_FIRST ? SHOWN_AT_FIRST - 1 : SHOWN_AT_FIRST);
  return all.map((run, i) => {
    let name = run.name;
    for (let count = 2; names.has(name); count++) name = `${run.name} (${count})`;
    names.add(name);
    return { ...run, name, shownAtFirst: shown.includes(i) };
  });
}

export function shownRuns(runs: readonly Run[], { shown }: Pick<State, 'shown'>): Run[] {
  return runs.filter(({ id, shownAtFirst }) => shown[id] ?? shownAtFirst);
}

export function declaredOnly(settings: Settings, outline?: Outline): Settings {
  const names = outline?.declares?.parameters.map(({ name }) => name) ?? [];
  return Object.fromEntries(Object.entries(settings).filter(([name]) => names.includes(name)));
}

/** The run with the user's values. They may be meant for a file of properties, so they are not yet sifted. */
export function adjusted(run: Run, { adjustments }: Pick<State, 'adjustments'>): Run {
  const [shared, own] = [adjustments[ALL_RUNS], adjustments[run.id]];
  const settings = { ...run.settings, ...shared?.settings, ...own?.settings };
  return { ...run, settings, seed: own?.seed ?? shared?.seed ?? run.seed };
}

/**
 * A model's properties are checked on its own runs. Those of a file that was opened for itself are also checked on
 * the runs that have no opened model, and those of a file with no model on every run.
 */
export function isCheckedOn(project: Project, run: Run, workspace: Workspace, outlines: Outlines): boolean {
  const declares = outlines.get(project.id)?.declares;
  if (!declares?.hasProperties) return false;
  if (run.project === project.id) return true;
  const hasOpenedModel = workspace.projects.some(({ id, opened }) => opened && id === run.project);
  return project.opened && (declares.members.length === 0 || !hasOpenedModel);
}
