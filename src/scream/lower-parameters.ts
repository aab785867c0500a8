import type { Span } from '../core/diagnostic.js';
import { quoteName } from '../core/term.js';
import { SETTINGS } from './settings.js';
import { ofKind, type Statement } from './syntax.js';
import { term, type Line } from './terms.js';
import type { Entry, Vocabulary } from './vocabulary.js';

/** The model's names as members of the library's sorts, so that a misspelt one in the using model is an error. */
export function* lowerSorts(statements: readonly Statement[], names: Vocabulary): Generator<Line> {
  const shape = (name: string, { slots }: Entry): string => term(name, Array<string>(slots).fill('any'));
  for (const [name, entry] of names.concepts) {
    yield { text: `sort ScreamConcept += ${quoteName(name)}`, span: entry.span };
    yield { text: `sort ScreamInstance += ${shape(name, entry)}`, span: entry.span };
  }
  for (const [name, entry] of names.actions)
    yield { text: `sort ScreamAction += ${shape(name, entry)}`, span: entry.span };
  for (const [name, { span }] of names.emotions) yield { text: `sort ScreamEmotion += ${quoteName(name)}`, span };
  for (const { name, span } of ofKind(statements, 'profile')) {
    yield { text: `sort ScreamProfile += ${quoteName(name.text)}`, span };
  }
}

/** Settings, fuzzy sets, emotional parameters and profiles, as facts about each agent `A` of the sort. */
export function lowerParameters(statements: readonly Statement[], names: Vocabulary, sort: string, file: Span): Line[] {
  const facts = [...settings(statements, file), ...emotions(statements, names), ...entries(statements, 0)];
  for (const [index, { name, body, span }] of ofKind(statements, 'profile').entries()) {
    facts.push({ text: `scream_rank(A, ${quoteName(name.text)}) = ${index + 1}`, span }, ...entries(body, index + 1));
  }
  return facts.map(({ text, span }) => ({ text: `given forall A: ${sort}: ${text}`, span }));
}

function* settings(statements: readonly Statement[], file: Span): Generator<Line> {
  for (const [name, fallback] of SETTINGS) {
    const set = ofKind(statements, 'set').find((statement) => statement.name.text === name);
    const value = set?.value ?? fallback;
    const text = `scream_default(A, ${quoteName(name)}) = ${typeof value === 'string' ? quoteName(value) : value}`;
    yield { text, span: set?.span ?? file };
  }
}

function* emotions(statements: readonly Statement[], names: Vocabulary): Generator<Line> {
  for (const [emotion, { centres, width, span }] of names.emotions) {
    yield { text: `scream_has_emotion(A, ${quoteName(emotion)})`, span };
    for (const [concept, centre] of centres) {
      yield { text: `scream_fuzzy_set(A, ${quoteName(emotion)}, ${quoteName(concept)}, ${centre}, ${width})`, span };
    }
  }
  for (const { kind, name, value, span } of ofKind(statements, 'rise', 'decay')) {
    if (names.emotions.has(name.text)) yield { text: `scream_${kind}(A, ${quoteName(name.text)}) = ${value}`, span };
  }
}

/** What a profile can replace. Of the entries that apply to an agent, the one of the highest rank counts. */
function* entries(statements: readonly Statement[], rank: number): Generator<Line> {
  for (const { name, value, span } of ofKind(statements, 'raw')) {
    yield { text: `scream_raw_entry(A, ${quoteName(name.text)}, ${rank}) = ${value}`, span };
  }
  for (const { name, effects, span } of ofKind(statements, 'cee')) {
    for (const { emotion, weight, target } of effects) {
      const args = [quoteName(name.text), quoteName(emotion.text), rank, weight, target];
      yield { text: `scream_cee_entry(A, ${args.join(', ')})`, span };
    }
  }
}
