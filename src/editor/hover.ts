import type { Span } from '../core/diagnostic.js';
import { formatName, formatTerm } from '../core/term.js';
import { formatSort } from '../language/declare/sort-algebra.js';
import type { Analysis } from './analysis.js';
import { commentOf, declarationText } from './describe.js';
import { lineAt } from './guess.js';
import type { Layout } from './layout.js';
import type { Occurrence } from './occurrence.js';
import type { Project } from './project.js';
import { isState, usageOf, type StateUsage } from './usage.js';
import { BUILTIN_HELP, OPENING_HELP } from './words.js';

export interface Hover {
  /** The word that it is about. */
  readonly span: Span;
  /** In the notation. */
  readonly declaration: string;
  /** The author's comment, or for one of the notation's own words its meaning. Plain text. */
  readonly comment: string;
  /** Such as the value in force. */
  readonly note?: string;
  readonly declaredAt?: Span;
  readonly usage?: StateUsage;
}

const MOST_DECLARATIONS = 6;

export function hover(project: Project, file: string, offset: number): Hover | undefined {
  const context = project.contextOf(file);
  const { names } = context;
  const found = names.at(file, offset);
  if (!found) return explainKeyword(names.layoutOf(file), offset);
  const { kind, name, span, variable } = found;
  if (kind === 'builtin') return explain(span, BUILTIN_HELP.get(name));
  if (kind === 'variable') {
    const sort = variable && variable.sort.kind !== 'any' ? `: ${formatSort(variable.sort)}` : '';
    return { span, declaration: name + sort, comment: 'A variable.' };
  }
  const declarations = names.declarationsOf(found);
  if (declarations.length === 0) return undefined;
  const texts = new Set(declarations.map((each) => declarationText(each, names) || formatName(name)));
  const wholes = isState(found, names) && [...project.contextsOf(file)].map((each) => each.names);
  return {
    span,
    declaration: [...texts].slice(0, MOST_DECLARATIONS).join('\n'),
    comment: declarations.map(commentOf).find(Boolean) ?? '',
    note: kind === 'parameter' ? valueNote(found, context) : undefined,
    declaredAt: declarations[0].span,
    usage: wholes ? usageOf(declarations[0], wholes) : undefined,
  };
}

/** Only where the declaration does not show it. */
function valueNote({ name }: Occurrence, { namespace }: Analysis): string | undefined {
  const syntax = namespace?.parameters.declared.get(name);
  const value = syntax && namespace?.parameters.get(name)?.value;
  if (!syntax || value === undefined) return undefined;
  const setting = namespace?.files.flatMap(({ settings }) => settings).findLast((each) => each.name === name);
  if (setting) return `${setting.span.source.name.split('/').at(-1)} sets it to ${formatTerm(value)}.`;
  return typeof value === 'number' && syntax.value.kind !== 'number' ? `Its value is ${formatTerm(value)}.` : undefined;
}

function explainKeyword(layout: Layout | undefined, offset: number): Hover | undefined {
  const index = layout?.indexBefore(offset + 1) ?? -1;
  const declaration = layout?.declarationOf(index);
  if (!layout || !declaration || offset > layout.tokens[index].to) return undefined;
  const opens = index < (lineAt(layout, index, declaration) ?? declaration).body;
  const word = layout.key(index) === '->>' ? 'rule' : opens ? layout.key(index) : '';
  return explain(layout.span(index), OPENING_HELP.get(word));
}

function explain(span: Span, help: readonly [string, string] | undefined): Hover | undefined {
  return help && { span, declaration: help[0], comment: help[1] };
}
