import { tickStep } from 'd3';
import { equalTerms } from '../../src/core/term.js';
import { formatTerm, type Parameter, type Term } from '../../src/index.js';
import type { App } from '../app.js';
import { add, breakable, button, fill, memo, menu, numberField, rebuild, show, termField, type Box } from '../dom.js';
import { adjusted } from '../live/runs.js';
import { ALL_RUNS } from '../state/state.js';
import { unusedName, type Run } from '../work/workspace.js';

/** A control shows a value, or nothing where the runs differ. */
type Control = (value: Term | undefined) => void;

const SLIDER_STEPS = 100;
const SEED: Parameter = { name: 'seed', value: 1 };

export function parametersOf({ evaluation }: App): Parameter[] {
  const all = [...evaluation.outlines.values()].flatMap(({ declares }) => declares?.parameters ?? []);
  return all.filter(({ name }, i) => all.findIndex((other) => other.name === name) === i);
}

/** A control for each parameter, for one run or for all. */
export function mountParameters(app: App, box: Box): () => unknown {
  const { store, evaluation } = app;
  const modelled = (): Run[] => evaluation.runs.filter(({ project }) => project !== undefined);
  // A copy that has just been made is not yet among the runs, and a value that is meant for it must not go to all.
  const scope = (): string =>
    [...modelled(), ...app.state.added].some(({ id }) => id === app.state.scope) ? app.state.scope : ALL_RUNS;
  const runs = (): Run[] => modelled().filter(({ id }) => scope() === ALL_RUNS || id === scope());
  const bar = add(box, 'div', 'bar');
  const scopes = menu(bar, 'Runs to change', (id) => store.set((draft) => (draft.scope = id))).classed('grows', true);
  const copy = button(bar, 'Copy run', () => copyRun(app, runs()[0])).attr(
    'title',
    'Change a copy, to compare it with the original',
  );
  const reset = button(bar, 'Reset all', () => store.change('resetting', (draft) => (draft.adjustments = {})));
  const list = add(box, 'div', 'scrolls parameters');

  const set = (parameter: Parameter, value: Term | undefined): void =>
    store.change(`setting ${parameter.name}`, ({ adjustments }) => {
      adjustments[scope()] ??= { settings: {} };
      for (const [id, adjustment] of Object.entries(adjustments)) {
        if (scope() !== ALL_RUNS && id !== scope()) continue;
        const [values, name] = [
          (parameter === SEED ? adjustment : adjustment.settings) as Record<string, unknown>,
          parameter.name,
        ];
        if (id === scope() && value !== undefined) values[name] = value;
        else delete values[name];
      }
    });
  const valueIn = (run: Run, parameter: Parameter): Term => {
    const { settings, seed } = adjusted(run, app.state);
    const { trace, isRefused } = evaluation.results.get(run.id) ?? {};
    if (parameter === SEED) return seed ?? SEED.value;
    const [wanted, used] = [settings[parameter.name], trace?.data.parameters?.[parameter.name]];
    return (isRefused ? (used ?? wanted) : (wanted ?? used)) ?? parameter.value;
  };
  const addRow = (parameter: Parameter): (() => void) => {
    const row = add(list, 'div', 'parameter');
    breakable(add(row, 'span'), parameter.name);
    const control = addControl(row, parameter, (value) => set(parameter, value));
    const undo = button(row, '↺', () => set(parameter, undefined), `Reset ${parameter.name}`);
    return () => {
      const own = app.state.adjustments[scope()];
      const given = parameter === SEED ? own?.seed : own?.settings[parameter.name];
      const [first = given ?? parameter.value, ...others] = runs().map((run) => valueIn(run, parameter));
      control(others.every((other) => equalTerms(other, first)) ? first : undefined);
      undo.style('visibility', given === undefined ? 'hidden' : 'visible');
    };
  };
  const rows = memo(
    () => [JSON.stringify(parametersOf(app).map(({ name, value, choices, range }) => [name, value, choices, range]))],
    () => {
      let updates: (() => void)[] = [];
      rebuild(list, () => (updates = [...parametersOf(app), SEED].map(addRow)));
      return updates;
    },
  );
  return memo(
    () => [evaluation.outlines, evaluation.runs, evaluation.results, app.state.adjustments, scope()],
    () => {
      fill(
        scopes,
        [[ALL_RUNS, 'For all runs'], ...modelled().map(({ id, name }) => [id, `For ${name}`] as const)],
        scope(),
      );
      show(copy, runs().length === 1);
      reset.property('disabled', Object.keys(app.state.adjustments).length === 0);
      for (const update of rows()) update();
    },
  );
}

function copyRun(app: App, run: Run): void {
  const name = unusedName(`${run.name} copy`, (each) => app.evaluation.runs.some((other) => other.name === each));
  const id = `copy/${name}`;
  app.store.change('copying a run', (draft) => {
    draft.added.push({ id, name, copyOf: run.id });
    draft.scope = id;
    if (run.id in draft.adjustments) draft.adjustments[id] = draft.adjustments[run.id];
    draft.shown[id] = true;
  });
}

function addControl(row: Box, parameter: Parameter, set: (value: Term) => void): Control {
  const { name, value: usual, choices, range } = parameter;
  if (choices) {
    const select = menu(row, name, (index) => set(choices[Number(index)])).classed('wide', true);
    const listed = choices.map((choice, i) => [String(i), formatTerm(choice)] as const);
    return (value) => {
      const index = choices.findIndex((choice) => value !== undefined && equalTerms(choice, value));
      fill(select, index < 0 ? [['', 'varies'], ...listed] : listed, String(index));
      select.select('option[value=""]').property('disabled', true);
    };
  }
  if (typeof usual !== 'number') {
    const { input, show: control } = termField(row, name, set);
    input.classed('wide', true).attr('placeholder', 'varies');
    return control;
  }
  // A number without a range gets a slider from zero to twice itself. Its field takes any value.
  const { low, high } = range ?? { low: Math.min(0, 2 * usual), high: Math.max(0, 2 * usual) || (usual < 0 ? 0 : 1) };
  const fine = tickStep(low, high, SLIDER_STEPS) || 1;
  const step = !range && Number.isInteger(usual) && Math.abs(usual) > 1 ? Math.max(1, fine) : fine;
  const slider = add(row, 'input').attr('type', 'range').attr('aria-label', `${name} slider`);
  slider
    .attr('min', low)
    .attr('max', high)
    .attr('step', step)
    .on('input', () => set(slider.property('valueAsNumber')));
  if (parameter === SEED) slider.attr('min', 1).attr('max', 100).attr('step', 1);
  const field = numberField(row, name, (value) => {
    if (parameter === SEED && !(Number.isSafeInteger(value) && value >= 0))
      return 'A seed is a whole number, 0 or more.';
    return range && (value < low || value > high) ? `${name} lies from ${low} to ${high}.` : set(value);
  });
  field.input.attr('placeholder', 'varies');
  return (value) => {
    slider.property('value', value ?? usual);
    field.show(value);
  };
}
