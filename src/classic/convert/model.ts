import type { Source } from '../../core/diagnostic.js';
import type { Hints, TimePanelHint } from '../../core/hints.js';
import type { Limits } from '../../core/limits.js';
import type { Pattern } from '../../core/pattern.js';
import { constant } from '../../model/formula.js';
import type { Consequent, Fact, Model, Rule } from '../../model/model.js';
import { branchesOf } from '../../model/walk.js';
import { defineConstants } from '../lower/constants.js';
import { Scope } from '../lower/context.js';
import { familyConstants } from '../lower/family.js';
import { lowerModel } from '../lower/model.js';
import { FACT_STATEMENTS, MODEL_STATEMENTS } from '../lower/outline.js';
import { Vocabulary } from '../lower/vocabulary.js';
import type { Node } from '../syntax/node.js';
import { Constants } from './constants.js';
import { Conversion, readOriginal } from './conversion.js';
import type { Document } from './document.js';
import { BREAK, NEW_LINE } from './layout.js';
import { Printer } from './printer.js';
import { commonStep, printFact, printRule } from './rules.js';
import { spellTitle } from './spelling.js';
import { States } from './states.js';

/** `runs` are the file's models as they load, which shows that it is sound. */
export function convertModel(source: Source, runs: readonly Model[], limits: Limits): Document {
  const original = readOriginal(source, limits, MODEL_STATEMENTS);
  const { file, outline, document } = original;
  const named = (...names: string[]): Node[] => outline.own.filter(({ name }) => names.includes(name));
  const varied = [
    ...new Set(
      named('model')
        .flatMap(familyConstants)
        .map(({ args }) => args[0].name),
    ),
  ];
  const values = Object.assign({}, ...runs.toReversed().map((run) => run.parameters)) as Model['parameters'];
  defineConstants(file, outline.constants, Object.fromEntries(varied.map((name) => [name, values[name]])));
  file.folds = false;
  const parameters = Object.entries(values).map(([name, value]) => ({ name, value }));
  const vocabulary = new Vocabulary(file, outline.sorts);
  const model = lowerModel(outline.own, vocabulary, parameters);
  const constants = new Constants(vocabulary, parameters, varied);
  const printer = new Printer(
    constants,
    outline.sorts.map(({ head }) => head.name),
  );
  const conversion = new Conversion(original, vocabulary, constants, printer);
  const states = new States(model);

  function option(name: string, otherwise: number | undefined): string {
    const [statement] = named(name);
    if (!statement) return String(otherwise);
    constants.enter(statement);
    return printer.expr(vocabulary.expressions.number(statement.args[0], new Scope(file), name));
  }

  const step = commonStep(model.rules, printer);
  const start = option('start_time', model.start);
  const span = `time ${start} to ${option('end_time', model.end)}${step === '1' ? '' : ` step ${step}`}`;
  const [timed] = named('start_time', 'end_time');
  if (timed) document.add(timed, span);
  for (const statement of named('global_lambda').slice(0, 1))
    document.add(statement, `lambda ${option(statement.name, 0)}`);

  const acting = named(...FACT_STATEMENTS, 'leadsto');
  const origins = new Map([...model.facts, ...model.rules].map((origin) => [origin.span.from, origin]));
  for (const statement of acting) {
    const origin = origins.get(statement.from) as Fact | Rule;
    conversion.translate(statement, () =>
      'timing' in origin
        ? [printRule(origin, states.undetermined(origin), step, printer)]
        : printFact(origin, start, printer),
    );
    if (!hasIdlePart(origin.consequent)) continue;
    constants.forget(statement);
    document.note(statement, 'Making a closed-world atom false has no effect, so that is left out.');
  }

  const drawing = named('display', 'display_number_range');
  for (const statement of [...drawing, ...named('cwa')]) constants.enter(statement);
  if (drawing.length > 0) conversion.translate(drawing[0], () => printHints(model.hints, printer));
  for (const statement of named('model').slice(0, 1)) {
    const own = varied.filter((name) => !outline.constants.some(({ args }) => args[0].name === name));
    document.add(statement, ...own.map((name) => `param ${printer.setting(name, constant(values[name]))}`));
    if (varied.length === 0) continue;
    document.add(statement, printFamily(statement, runs, varied, printer));
    document.note(
      statement,
      'A family becomes an experiment: `leadsto experiment` makes all its runs, and `leadsto run` the first.',
    );
  }
  for (const statement of outline.foreign) {
    if (statement.name === 'denotes') document.leaveOut(statement, 'A property belongs in a .fm file.');
    else document.keep(statement);
  }

  const declarations = states.declarations(printer);
  const before = acting[0] ?? { from: source.text.length, to: source.text.length };
  document.setPreamble(before, [...(timed ? [] : [span]), ...conversion.finish(), ...declarations]);
  return document;
}

/** An effect that was dropped keeps its place in the text, which `true` and an empty `@nil` do not have. */
function hasIdlePart(effect: Consequent): boolean {
  const isEmpty = effect.kind === 'all' && effect.parts.length === 0;
  return isEmpty ? effect.span !== undefined : branchesOf(effect).some(hasIdlePart);
}

function printHints({ panels = [], hidden = [], order }: Hints, printer: Printer): string[] {
  const list = (patterns: readonly Pattern[]): string =>
    patterns.map((each) => printer.pattern(each)).join(`,${BREAK}`);
  const drawn = (panels as TimePanelHint[]).map(({ kind, title, axisLabel, patterns }) => {
    const titles = `${title ? ` ${spellTitle(title)}` : ''}${axisLabel ? ` label ${spellTitle(axisLabel)}` : ''}`;
    return `draw ${kind}${titles}:${BREAK}${list(patterns)}`;
  });
  return [
    ...drawn,
    ...(hidden.length > 0 ? [`draw hide ${list(hidden)}`] : []),
    ...(order ? [`draw order ${order}`] : []),
  ];
}

/** A `vary` line for each constant where every combination is a run, and otherwise a variant for each run. */
function printFamily(statement: Node, runs: readonly Model[], varied: readonly string[], printer: Printer): string {
  const isSet = (run: Model, name: string): boolean => Object.hasOwn(run.parameters, name);
  const columns = varied.map((name) => [
    ...new Set(runs.map((run) => (isSet(run, name) ? printer.expr(constant(run.parameters[name])) : ''))),
  ]);
  const isFactorial =
    !columns.flat().includes('') && columns.reduce((size, { length }) => size * length, 1) === runs.length;
  const lines = isFactorial
    ? varied.map((name, i) => `vary ${printer.name(name, 0)} = ${columns[i].join(', ')}`)
    : runs.map((run) => {
        const settings = varied
          .filter((name) => isSet(run, name))
          .map((name) => printer.setting(name, constant(run.parameters[name])));
        return `variant ${printer.name(run.runName as string, 0)}: ${settings.join(', ')}`;
      });
  return [`experiment ${printer.name(statement.args[0].name, 0)}:`, ...lines].join(NEW_LINE);
}
