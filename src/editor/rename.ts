import { fail, placeOf, textOf, type Diagnostic } from '../core/diagnostic.js';
import { quoteName } from '../core/term.js';
import { STANDARD_PREFIX } from '../language/files.js';
import { RESERVED_WORDS } from '../language/syntax/keywords.js';
import { Analysis } from './analysis.js';
import { addTo, type Occurrence } from './occurrence.js';
import type { Project } from './project.js';
import { soleToken, spell, type Edit } from './spelling.js';

function refuse(message: string): never {
  fail('bad-rename', message);
}

/** The name at an offset. It throws if that is not the user's to rename. */
export function renameable(context: Analysis, file: string, offset: number): Occurrence {
  const { names } = context;
  const found = names.at(file, offset);
  if (!found || found.kind === 'builtin' || found.name === '|') refuse('There is no name of yours here to rename.');
  const { kind, name, key, place } = found;
  const hasMeaning = name === '_value' || ((name === 'X' || name === 'Y') && /^click$/.test(lineOpenerOf(found)));
  if (kind === 'variable' && place?.declaration.keyword === 'draw' && hasMeaning)
    refuse(`In this hint, ${name} has a meaning of its own.`);
  if (kind !== 'term' && !names.declarationsOf(found).some((each) => each.key === key))
    refuse(`${name} is not declared, so there is nothing to rename.`);
  checkOwned(names.of(found));
  return found;
}

function lineOpenerOf({ place }: Occurrence): string {
  return place?.layout.key(place.layout.startOfLine(place.index)) ?? '';
}

function checkOwned(occurrences: readonly Occurrence[]): void {
  for (const { name, span, place } of occurrences) {
    if (span.source.name.startsWith(STANDARD_PREFIX)) refuse(`${name} belongs to the standard library.`);
    if (!place) refuse(`${name} is also in ${span.source.name.split('/').at(-1)}, which rename cannot change.`);
  }
}

/** The edits that rename a name in every file. It throws rather than change what any model means. */
export function rename(project: Project, file: string, offset: number, newName: string): Edit[] {
  const context = project.contextOf(file);
  const start = renameable(context, file, offset);
  const { occurrences, analyses } = project.everywhere(start, context);
  checkOwned(occurrences);
  const doubtful = occurrences.find((each) => each.doubtful);
  if (doubtful) refuse(`It is not clear what ${start.name} means at ${placeOf(doubtful.span)}. Mend that line first.`);
  const spellAt = spellerFor(start, newName.trim());
  const edits = occurrences.map((each) => ({ span: each.span, text: spellAt(each) }));
  const texts = applied(edits);
  const read = (name: string): string | undefined => texts.get(name) ?? project.files.read(name);
  const { text: name } = soleToken(edits[0].text) ?? refuse(`"${newName}" cannot be a name.`);
  for (const before of analyses)
    checkSameMeaning(before, new Analysis(before.root, read, project.memory), start.name, name);
  return edits;
}

function spellerFor({ kind }: Occurrence, newName: string): (occurrence: Occurrence) => string {
  const token = soleToken(newName);
  if (kind === 'sort' || kind === 'variable') {
    const isWord = token?.kind === 'name' && token.text === newName && !RESERVED_WORDS.has(newName);
    if ((token?.kind === 'variable' && newName !== '_') || (kind === 'variable' && isWord)) return () => newName;
    refuse(`A ${kind}'s name is one word that starts with a capital, and "${newName}" is not.`);
  }
  const name = token?.kind === 'quoted' ? token.text : newName;
  if (name === '') refuse('The new name is empty.');
  // Quotes can be what keeps a term from being read as a state.
  return ({ span }) => (/^['‘’]/.test(textOf(span)) ? quoteName(name) : spell(name));
}

function applied(edits: readonly Edit[]): Map<string, string> {
  const byFile = new Map<string, Edit[]>();
  for (const edit of edits) addTo(byFile, edit.span.source.name, edit);
  const texts = new Map<string, string>();
  for (const [name, own] of byFile) {
    const { text } = own[0].span.source;
    own.sort((a, b) => a.span.from - b.span.from);
    const pieces = own.map((edit, i) => text.slice(own[i - 1]?.span.to ?? 0, edit.span.from) + edit.text);
    texts.set(name, pieces.join('') + text.slice(own.at(-1)!.span.to));
  }
  return texts;
}

/** Names that meant the same must still do so, and no others. Only the old name and the new can be affected. */
function checkSameMeaning(before: Analysis, after: Analysis, oldName: string, newName: string): void {
  const affected = [oldName, newName].flatMap((name) => before.names.spelt(name));
  for (const name of [oldName, newName]) after.names.spelt(name);
  // A table may hold the name too.
  const errorsOf = (analysis: Analysis): Diagnostic[] =>
    analysis
      .diagnostics(() => Boolean(analysis.namespace?.tables.declared.size))
      .filter(({ severity }) => severity === 'error');
  const idOf = ({ code, span, file, line }: Diagnostic): string => `${code} ${span ? placeOf(span) : [file, line]}`;
  const known = new Set(errorsOf(before).map(idOf));
  const added = errorsOf(after).find((each) => !known.has(idOf(each)));
  if (added) refuse(`The name ${newName} would give an error: ${added.message}`);
  const [forward, backward] = [new Map<string, string>(), new Map<string, string>()];
  for (const { key, kind, span, place } of affected) {
    const now = place ? after.names.atToken(span.source, place.index) : { key, kind };
    const isSame = now?.kind === kind && (forward.get(key) ?? now.key) === now.key;
    if (!now || !isSame || (backward.get(now.key) ?? key) !== key)
      refuse(`The name ${newName} is taken: it would change what ${textOf(span)} means at ${placeOf(span)}.`);
    forward.set(key, now.key);
    backward.set(now.key, key);
  }
}
