import { quoteName } from '../core/term.js';
import { ofKind } from './syntax.js';
import type { ExpansionStatement, Link, Name, PatternStatement, SpreadingStatement, Statement } from './syntax.js';
import { anyInstance, linkTerm, type Line } from './terms.js';
import { unifyingGroups } from './unify.js';
import type { Entry, Vocabulary } from './vocabulary.js';

/**
 * The definitions that wire an agent's network: which instances exist, and what feeds what. They read only which
 * instances are active, never how active, so they rest while the levels move. specs/lib/scream.leadsto moves those.
 */
export function* lowerNetwork(statements: readonly Statement[], names: Vocabulary, sort: string): Generator<Line> {
  const isAgent = `A in ${sort}`;
  const instanceOf = (concept: string): string => anyInstance(concept, (names.concepts.get(concept) as Entry).slots);

  for (const pattern of ofKind(statements, 'S', 'XQ')) yield* lowerPattern(pattern, isAgent);
  for (const expansion of ofKind(statements, 'ca')) yield* lowerExpansion(expansion, isAgent);
  for (const spreading of ofKind(statements, 'sa')) yield* lowerSpreading(spreading, instanceOf, isAgent);
  for (const { kind, name, value, span } of ofKind(statements, 'rise', 'decay')) {
    if (names.emotions.has(name.text)) continue;
    const instance = instanceOf(name.text);
    yield {
      text: `define scream_${kind}(A, ${instance}) = ${value}: scream_instance(A, ${instance}) and ${isAgent}`,
      span,
    };
  }
  // The using model may tie any concept to an emotion, so each one gets this definition.
  for (const [concept, { span }] of names.emotions.size > 0 ? names.concepts : []) {
    const instance = instanceOf(concept);
    const condition = `scream_association(A, ${quoteName(concept)}, E, W, T) and scream_active(A, ${instance})`;
    yield { text: `define scream_evokes(A, E, ${instance}, W, T): ${condition} and ${isAgent}`, span };
  }
}

function* lowerPattern(pattern: PatternStatement, isAgent: string): Generator<Line> {
  const { name, slots, links, bias, span } = pattern;
  const context = anyInstance(name.text, slots.length);
  const grounds = unifyingGroups(pattern).map((group) => group.map((cue) => someActive(cue, slots)).join(' and '));
  const condition = [`scream_recognised(A, ${context})`, ...grounds].join(' or ');
  yield { text: `define scream_context_node(A, ${context}) = ${bias}: (${condition}) and ${isAgent}`, span };

  for (const [index, cue] of links.entries()) {
    const { instance, others } = linkTerm(cue, slots);
    const conditions = [`scream_context_node(A, ${context}) = ${bias}`, isAgent];
    if (others.length > 0) conditions.push(`scream_active(A, ${instance})`);
    const head = `cue(A, ${context}, ${instance}, ${cue.weight.value}, ${index + 1})`;
    yield { text: `define ${head}: ${conditions.join(' and ')}`, span: cue.span };
  }
}

function someActive(cue: Link, slots: readonly Name[]): string {
  const { instance, others } = linkTerm(cue, slots);
  const active = `scream_active(A, ${instance})`;
  return others.length === 0 ? active : `(exists ${others.join(', ')}: ${active})`;
}

function* lowerExpansion({ name, slots, links }: ExpansionStatement, isAgent: string): Generator<Line> {
  const source = anyInstance(name.text, slots.length);
  for (const action of links) {
    const head = `scream_option(A, ${linkTerm(action, slots).instance}, ${source}, ${action.weight.value})`;
    yield { text: `define ${head}: scream_active(A, ${source}) and ${isAgent}`, span: action.span };
  }
}

/** Priming reaches the instances that a concept has. One without slots is made if need be. */
function* lowerSpreading(
  { name, targets }: SpreadingStatement,
  instanceOf: (concept: string) => string,
  isAgent: string,
): Generator<Line> {
  const source = instanceOf(name.text);
  for (const { name: target, quantity } of targets) {
    const { span } = target;
    const [concept, instance] = [quoteName(target.text), instanceOf(target.text)];
    const weight = `W = ${quantity.value} * scream_setting(A, 'spreading-gain')`;
    const spreads = `scream_spreads(A, ${concept}, ${source}, W)`;
    yield { text: `define ${spreads}: scream_active(A, ${source}) and ${isAgent} and ${weight}`, span };
    const conditions = [`scream_spreads(A, ${concept}, _, _)`, isAgent];
    if (instance !== concept) conditions.push(`scream_driven(A, ${instance})`);
    yield { text: `define scream_primed(A, ${instance}) = ${concept}: ${conditions.join(' and ')}`, span };
  }
}
