// What the resolver did not reach, such as a declaration that is half typed, is told from its spelling and its place.
import { BUILTIN_SORTS, RESERVED_WORDS } from '../language/syntax/keywords.js';
import type { Declaration, Layout } from './layout.js';
import { keyOfVariable, occurrenceAt, type Occurrence, type Place } from './occurrence.js';
import { bindersIn, hasFreeVariables, type Binder } from './scope.js';
import { BUILTIN_HELP, linesOf, mayBeKeyword } from './words.js';

const NAMED_BY_NEXT_WORD = new Set(['sort', 'function', 'rule', 'property', 'experiment']);

/** The name that a token declares, if it stands where one does. */
export function guessDeclared(place: Place): Occurrence | undefined {
  const { layout, index, declaration } = place;
  const { keyword, body } = declaration;
  const [before, after] = [layout.key(index - 1), layout.key(index + 1)];
  const opensItem = index === body || (before === ',' && layout.openerOf(index) < 0);
  const isCapital = layout.tokens[index].kind === 'variable';
  const declares = (kind: string): Occurrence => occurrenceAt(place, kind, 'declares');
  if (index < body || RESERVED_WORDS.has(layout.key(index))) return undefined;
  if (index === body && NAMED_BY_NEXT_WORD.has(keyword))
    return keyword === 'rule' && after !== ':' && mayBeKeyword(layout.key(index), keyword)
      ? undefined
      : declares(keyword);
  if (keyword === 'state' && opensItem && !isCapital) return declares('state');
  if (keyword === 'param' && opensItem && (index === body || after === '=')) return declares('parameter');
  const opensMember = keyword === 'sort' && (opensItem || before === '=' || before === '+=');
  return opensMember && after !== '.' && !isCapital && !BUILTIN_SORTS.has(layout.key(index))
    ? declares('term')
    : undefined;
}

/** The line of an experiment or an analysis that a token is on: its words, where they end, and its items' form. */
export function lineAt(
  layout: Layout,
  index: number,
  { keyword, body }: Declaration,
): { words: string; body: number; form: string } | undefined {
  const lines = linesOf(keyword);
  for (let at = index; lines && at > body + 1; at--) {
    if (layout.tokens[at].indent < 0 && at !== body + 2) continue;
    for (const length of [3, 2, 1]) {
      const words = Array.from({ length }, (_, i) => layout.key(at + i)).join(' ');
      if (lines.has(words)) return { words, body: at + length, form: lines.get(words)! };
    }
  }
  return undefined;
}

/** Guesses the uses of names in one declaration. */
export class Guesser {
  private binders?: Binder[];

  constructor(private readonly declaredAs: (name: string) => readonly Occurrence[]) {}

  use(place: Place): Occurrence | undefined {
    const { layout, index, declaration } = place;
    const { kind, text } = layout.tokens[index];
    const [arity, before] = [layout.arityOf(index), layout.key(index - 1)];
    if (index < declaration.body || text === '_' || RESERVED_WORDS.has(layout.key(index))) return undefined;
    if (declaration.keyword === 'use' && before !== 'for') return undefined;
    const line = lineAt(layout, index, declaration);
    // Such a line names files, columns or participants, which a model does not declare.
    if (line && (index < line.body || line.form === 'name' || line.words === 'column')) return undefined;
    const variable = arity === 0 && kind !== 'quoted' && before !== '.' ? this.boundVariable(place) : undefined;
    if (variable) return variable;

    const isKeyword = kind === 'name' && mayBeKeyword(text, declaration.keyword);
    if (isKeyword && arity === 0 && layout.key(index + 1) !== '=' && before !== '.') return undefined;
    const found = this.candidates(place, arity);
    if (found.length > 0) {
      const [{ key, kind: meaning }] = found;
      const doubtful = found.some((other) => other.key !== key);
      return occurrenceAt(place, meaning, roleOf(place), { key, doubtful });
    }
    if (before === '.') return undefined;
    if (kind === 'variable' && hasFreeVariables(declaration))
      return occurrenceAt(place, 'variable', 'reads', { key: keyOfVariable(text, declaration.span) });
    return kind === 'name' && BUILTIN_HELP.has(text) ? occurrenceAt(place, 'builtin', 'reads') : undefined;
  }

  private boundVariable(place: Place): Occurrence | undefined {
    const { layout, index, declaration } = place;
    const { text } = layout.tokens[index];
    const binder = (this.binders ??= bindersIn(layout, declaration)).findLast(
      (each) => each.first <= index && index < each.limit && layout.tokens[each.index].text === text,
    );
    const role = binder?.index === index ? 'declares' : 'reads';
    return binder && occurrenceAt(place, 'variable', role, { key: keyOfVariable(text, layout.span(binder.index)) });
  }

  /** The likeliest first. */
  private candidates({ layout, index, declaration }: Place, arity: number): Occurrence[] {
    const { kind, text } = layout.tokens[index];
    const before = layout.key(index - 1);
    const all = this.declaredAs(text);
    const ofKinds = (...kinds: string[]): Occurrence[] =>
      kinds.flatMap((wanted) => all.filter((each) => each.kind === wanted));
    // In `g.rate` it is a parameter, but in `R.weight` and `people.id` a table's column.
    if (before === '.') return ['given', 'sort', 'state'].includes(declaration.keyword) ? [] : ofKinds('parameter');
    if (layout.key(index + 1) === '.' || (before === 'in' && declaration.keyword === 'given'))
      return ofKinds('parameter');
    if (kind === 'variable') return ofKinds('sort');
    if (before === 'obeys') return ofKinds('rule');
    // After `in`, a plain name is that of a trace.
    if (before === 'in' && arity === 0 && declaration.keyword !== 'param') return ofKinds('variant');
    const measures = ofKinds('measure').filter(({ place }) => place?.declaration === declaration);
    if (measures.length > 0 && arity === 0) return measures;
    const values = ['state', 'function', 'parameter', 'property'];
    const isArgument = kind === 'quoted' || layout.isWord(layout.openerOf(index) - 1);
    const found = isArgument ? ofKinds('term', ...values) : ofKinds(...values, 'term');
    const fitting = found.filter((each) => each.arity === arity);
    return fitting.length > 0 ? fitting : found;
  }
}

/** A name is taken to be produced where it opens an effect. */
function roleOf({ layout, index, declaration: { keyword, body } }: Place): Occurrence['role'] {
  if (keyword === 'define') return index === body ? 'produces' : 'reads';
  if (layout.openerOf(index) >= 0) return 'reads';
  const opensEffect = ['given', ',', '->>', ']', 'and', 'not', 'then', 'else'].includes(layout.key(index - 1));
  let at = index;
  while (keyword === 'rule' && at > body && layout.key(at) !== '->>') at--;
  return opensEffect && (keyword === 'given' || layout.key(at) === '->>') ? 'produces' : 'reads';
}
