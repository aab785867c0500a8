import { error, warning, type Diagnostic } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { ofKind, variablesOf } from './syntax.js';
import type { ExpansionStatement, FuzzyStatement, Name, PatternStatement, Statement } from './syntax.js';

/** What `choice` is while no action reaches the threshold. */
const NO_ACTION = 'none';

/** The faults that need no knowledge of which concepts exist. */
export function* checkStatements(statements: readonly Statement[]): Generator<Diagnostic> {
  const namesOf = (...kinds: Statement['kind'][]): Name[] => ofKind(statements, ...kinds).map(({ name }) => name);
  yield* repeats(namesOf('S', 'XQ'), 'has two patterns');
  for (const kind of ['c', 'raw', 'rise', 'decay', 'fuzzy', 'set', 'profile'] as const) {
    yield* repeats(namesOf(kind), `has two "${kind}" statements`);
  }
  const associations = ofKind(statements, 'cee').flatMap(({ name, effects }) =>
    effects.map(({ emotion }) => ({ text: `The effect of ${name.text} on ${emotion.text}`, span: emotion.span })),
  );
  const primings = ofKind(statements, 'sa').flatMap(({ name, targets }) =>
    targets.map((target) => ({ text: `The priming of ${target.name.text} by ${name.text}`, span: target.name.span })),
  );
  yield* repeats([...associations, ...primings], 'is given twice');
  for (const { slots } of ofKind(statements, 'c', 'S', 'XQ', 'ca')) yield* repeats(slots, 'names two slots');
  for (const pattern of ofKind(statements, 'S', 'XQ')) yield* checkPattern(pattern);
  for (const expansion of ofKind(statements, 'ca')) yield* checkExpansion(expansion);
  for (const fuzzy of ofKind(statements, 'fuzzy')) yield* checkFuzzy(fuzzy);
  for (const { body } of ofKind(statements, 'profile')) yield* checkStatements(body);
}

function* repeats(names: readonly Name[], fault: string): Generator<Diagnostic> {
  const seen = new Map<string, Name>();
  for (const name of names) {
    const first = seen.get(name.text);
    if (first === undefined) seen.set(name.text, name);
    else {
      const notes = [{ message: 'The first is here.', span: first.span }];
      yield error('scream-repeated', `${name.text} ${fault}.`, { span: name.span, notes });
    }
  }
}

function* checkPattern(pattern: PatternStatement): Generator<Diagnostic> {
  const { kind, name, slots, links, span } = pattern;
  if (kind === 'S') yield* strayVariables(pattern, 'To sum over every entity in this place, make the pattern an XQ.');
  const filled = new Set(links.flatMap(variablesOf).map(({ text }) => text));
  for (const slot of slots.filter(({ text }) => !filled.has(text))) {
    yield error('scream-slots', `No cue fills the slot ${slot.text} of ${name.text}.`, {
      span: slot.span,
      suggestion: didYouMean(slot.text, filled) ?? `Name ${slot.text} in a cue, or take the slot away.`,
    });
  }
  if (!links.some(({ weight }) => weight.value > 0)) {
    yield warning('scream-never-active', `${name.text} has no cue with a positive weight, so is never recognised.`, {
      span,
    });
  }
}

function* checkExpansion(expansion: ExpansionStatement): Generator<Diagnostic> {
  yield* strayVariables(expansion, 'A fixed entity goes in double quotes.');
  for (const { name, weight } of expansion.links) {
    if (weight.value <= 0) yield error('scream-range', "An action's weight must be above 0.", { span: weight.span });
    if (name.text === NO_ACTION) {
      yield error('scream-reserved', `${NO_ACTION} stands for no action, so cannot name one.`, { span: name.span });
    }
  }
}

function* strayVariables(statement: PatternStatement | ExpansionStatement, advice: string): Generator<Diagnostic> {
  const slots = statement.slots.map(({ text }) => text);
  for (const { text, span } of statement.links.flatMap(variablesOf)) {
    if (slots.includes(text)) continue;
    const suggestion = didYouMean(text, slots) ?? advice;
    yield error('scream-slots', `${text} is not a slot of ${statement.name.text}.`, { span, suggestion });
  }
}

function* checkFuzzy({ sets, width, span }: FuzzyStatement): Generator<Diagnostic> {
  const names = sets.map(({ name }) => name);
  yield* repeats(names, 'names two fuzzy sets');
  if (width < 1e-6) yield error('scream-range', 'Fuzzy sets need a width of at least 0.000001.', { span });
}
