import { RELEASED_NAMES } from './released-names.js';
import type { FileSyntax } from './syntax/declarations.js';
import { BUILTIN_SORTS } from './syntax/keywords.js';
import type { Token } from './syntax/lexer.js';
import { ungroup, type Node } from './syntax/tree.js';

/** Two declarations clash if they are of one kind and share a spelling. A member also clashes with a value. */
interface Declared {
  /** A member is a term, which any number of sorts may share. Only one that a sort would list twice is a clash. */
  readonly kind: 'value' | 'member' | `member of ${string}` | 'sort' | 'rule' | 'property' | 'study';
  readonly name: string;
  /** `rate` for a name that stands alone, and `rate(` for one with arguments. */
  readonly spellings: readonly string[];
}

/**
 * The private name of each spelling that a library declares and the user does too: `networks.stepmod` for `stepmod(`.
 * So a library can gain a name without breaking a model that has it already.
 */
export function privateNames(
  libraries: ReadonlyMap<string, FileSyntax>,
  own: readonly FileSyntax[],
): Map<string, string> {
  const released = new Set([...libraries.keys()].flatMap((library) => RELEASED_NAMES.get(library)?.split(/\s+/) ?? []));
  const renamed = new Map<string, string>();
  let taken: Set<string> | undefined;
  for (const [library, file] of libraries) {
    for (const { kind, name, spellings } of declaredIn(file)) {
      if (released.has(name)) continue;
      taken ??= new Set(
        own.flatMap(declaredIn).flatMap((each) => each.spellings.map((text) => `${each.kind} ${text}`)),
      );
      const rivals = kind === 'member' ? ['value'] : kind === 'value' ? ['value', 'member'] : [kind];
      if (!rivals.some((rival) => spellings.some((text) => taken!.has(`${rival} ${text}`)))) continue;
      for (const text of spellings) renamed.set(text, `${library}.${name}`);
    }
  }
  return renamed;
}

export function declares(file: FileSyntax, name: string): boolean {
  return declaredIn(file).some((declared) => declared.name === name);
}

/** A library's tokens, with the private names in place. */
export function withPrivateNames(tokens: readonly Token[], renamed: ReadonlyMap<string, string>): Token[] {
  const isSign = (at: number, text: string): boolean => tokens[at].kind === 'symbol' && tokens[at].text === text;
  return tokens.map((token, i) => {
    if (token.kind !== 'name' && token.kind !== 'variable' && token.kind !== 'quoted') return token;
    const hasArguments =
      token.kind !== 'variable' && isSign(i + 1, '(') && tokens[i + 1].indent < 0 && !isSign(i + 2, ')');
    return { ...token, text: renamed.get(spelling(token.text, Number(hasArguments))) ?? token.text };
  });
}

function spelling(name: string, arity: number): string {
  return arity > 0 ? `${name}(` : name;
}

function declaredIn(file: FileSyntax): Declared[] {
  const declared = (kind: Declared['kind'], name: string, ...arities: number[]): Declared => ({
    kind,
    name,
    spellings: arities.map((arity) => spelling(name, arity)),
  });
  const membersIn = (written: Node): Declared[] => {
    const node = ungroup(written);
    if (node.kind !== 'name' || node.spelling === 'variable' || BUILTIN_SORTS.has(node.name)) return [];
    return [declared('member', node.name, node.args.length), ...node.args.flatMap(membersIn)];
  };
  return [
    ...file.parameters.map(({ name }) => declared('value', name, 0)),
    ...file.functions.map(({ name, binders }) => declared('value', name, binders.length)),
    // In a trace, the value of a state is one more argument.
    ...file.states.map(({ head: { name, args }, value }) =>
      declared('value', name, args.length, args.length + (value ? 1 : 0)),
    ),
    ...[
      ...file.sorts.flatMap(({ members }) => members),
      ...file.parameters.flatMap(({ domain }) => domain ?? []),
    ].flatMap(membersIn),
    ...file.sorts.flatMap(({ name, members }) =>
      members.flatMap(membersIn).map((member): Declared => ({ ...member, kind: `member of ${name}` })),
    ),
    ...file.sorts.flatMap(({ name, adds }) => (adds ? [] : declared('sort', name, 0))),
    ...file.rules.flatMap(({ name }) => (name ? declared('rule', name.name, 0) : [])),
    ...file.properties.map(({ name }) => declared('property', name, 0, 1)),
    ...[...file.experiments, ...file.analyses].map(({ name }) => declared('study', name, 0)),
  ];
}
