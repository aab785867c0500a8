// The tables of sorts, parameters and states, and the sentences about time.
import type { Span } from '../../core/diagnostic.js';
import type { ParameterSyntax, SortSyntax, StateSyntax } from '../../language/syntax/declarations.js';
import { childrenOf, ungroup, type Node } from '../../language/syntax/tree.js';
import { inChunks, table, textOfComment, titled, type Block, type Row, type Text } from '../document.js';
import { nameBox, sortBox, termBox, variableBox } from '../formula/names.js';
import { formulaIn, SUM, valueIn, type Scope } from '../formula/scope.js';
import { COMMA, commas, fenced, row, run, SPACE, word, type Box } from '../math/box.js';
import { SIGNS } from '../math/signs.js';
import type { LeadIns } from './commentary.js';
import { titleOf, type Part, type Reading } from './reading.js';

const MEMBERS_IN_ROW = 14;

/** Rows from several files, each file's under its name. */
function rowsByPart<Item extends { readonly span: Span }>(
  parts: readonly Part[],
  itemsOf: (part: Part) => readonly Item[],
  rowOf: (item: Item, part: Part) => Text[],
  leadIns?: LeadIns,
): Row[] {
  const filled = parts.filter((part) => itemsOf(part).length > 0);
  return filled.flatMap((part) =>
    itemsOf(part).flatMap((item, i): Row[] => {
      const heading = [i === 0 && filled.length > 1 && titleOf(part.source), leadIns?.get(item.span)].filter(Boolean);
      return [
        ...(heading.length > 0 ? [{ heading: textOfComment(heading.join('. ')) }] : []),
        { cells: rowOf(item, part) },
      ];
    }),
  );
}

const commentOf = ({ comments }: Part, span: Pick<Span, 'from' | 'to'>): Text =>
  span.to > 0 ? textOfComment(comments.on(span)) : [];

/** A sort that several files add to has one row. */
export function sortsTable(parts: readonly Part[], scope: Scope): Block[] {
  const sorts = new Map<string, { syntax: SortSyntax; part: Part }[]>();
  for (const part of parts)
    for (const syntax of part.syntax.sorts)
      sorts.set(syntax.name, [...(sorts.get(syntax.name) ?? []), { syntax, part }]);
  const rows = [...sorts].flatMap(([name, declarations]): Row[] => {
    const members = declarations.flatMap(({ syntax }) => syntax.members.map((member) => sortBox(member, scope, true)));
    const comment = declarations.flatMap(({ syntax: { span, members }, part }) => {
      const text = commentOf(part, { from: span.from, to: Math.max(span.to, members.at(-1)?.span.to ?? 0) });
      return text.length > 0 ? [...text, ' '] : [];
    });
    const [first, ...rest] = inChunks(members, MEMBERS_IN_ROW).map((chunk, i, all) => [
      row(commas(chunk), i < all.length - 1 ? COMMA : undefined),
    ]);
    return [
      { cells: [[word(name)], first ?? ['none'], comment.slice(0, -1)] },
      ...rest.map((chunk) => ({ cells: [[], chunk, []] })),
    ];
  });
  return table({ columns: titled('Sort', 'Elements', 'Description'), rows });
}

export function parametersTable(
  parts: readonly Part[],
  { overridden, specification, isClassic }: Reading,
  scope: Scope,
  leadIns: LeadIns,
): Block[] {
  const values = new Map(specification.parameters.map(({ name, value }) => [name, value]));
  const isComputed = (node: Node): boolean =>
    (node.kind === 'name' && scope.meanings.of(node) === 'parameter') || childrenOf(node).some(isComputed);
  const valueOf = ({ name, value }: ParameterSyntax): Text => {
    if (overridden.has(name)) return [termBox(overridden.get(name)!)];
    const [written, inForce] = [
      ungroup(value).kind === 'if' ? formulaIn(scope, value) : valueIn(scope, value),
      values.get(name),
    ];
    if (!isComputed(value) || inForce === undefined || typeof inForce === 'object') return [written];
    return [run([termBox(inForce), fenced(written)], { gap: SPACE })];
  };
  const rows = rowsByPart(
    parts,
    ({ syntax }) => syntax.parameters,
    (parameter, part) => [
      [variableBox(parameter.name)],
      valueOf(parameter),
      parameter.domain ? [domainBox(parameter.domain, scope, !isClassic)] : [],
      commentOf(part, parameter.span),
    ],
    leadIns,
  );
  return table({ columns: titled('Parameter', 'Value', 'Range', 'Description'), rows });
}

/** Unlike a sort's, a parameter's range holds every number between its ends. */
export function domainBox(domain: readonly Node[], scope: Scope, isContinuous = true): Box {
  const only = domain.length === 1 ? ungroup(domain[0]) : undefined;
  if (only?.kind === 'range' && isContinuous)
    return fenced(commas(only.operands.map((end) => valueIn(scope, end, SUM))), 'square');
  return commas(domain.map((choice) => sortBox(choice, scope, true)));
}

export function statesTable(parts: readonly Part[], scope: Scope, leadIns: LeadIns): Block[] {
  const kindOf = (state: StateSyntax): Text => {
    const kinds = (['input', 'open', 'persistent'] as const).filter((kind) => state[kind]);
    return kinds.length > 0 ? [kinds.join(', ')] : [];
  };
  const rows = rowsByPart(
    parts,
    ({ syntax }) => syntax.states,
    (state, part) => [
      [sortBox(state.head.args.length > 0 ? state.head : { ...state.head, spelling: 'quoted' }, scope)],
      state.value ? [sortBox(state.value, scope)] : [],
      kindOf(state),
      commentOf(part, state.span),
    ],
    leadIns,
  );
  const closed = parts.flatMap(({ syntax }) => syntax.closed).map((pattern) => formulaIn(scope, pattern));
  const sentence = [
    'These atoms are false when nothing makes them true: ',
    ...closed.flatMap((box, i) => [box, i < closed.length - 1 ? ', ' : '.']),
  ];
  return [
    ...table({ columns: titled('State', 'Value', 'Kind', 'Description'), rows }),
    ...(closed.length > 0 ? [{ kind: 'paragraph' as const, text: sentence }] : []),
  ];
}

/** The files of `use "ties.csv" as ties`. */
export function dataTable(parts: readonly Part[], { overridden }: Reading): Block[] {
  const rows = rowsByPart(
    parts,
    ({ syntax }) => syntax.tables,
    ({ name, path, flags, span }, part) => [
      [nameBox(name)],
      [String(overridden.get(name) ?? path.name)],
      flags ? [{ kind: 'code', text: flags }] : [],
      commentOf(part, span),
    ],
  );
  return table({ columns: titled('Table', 'File', 'Read with', 'Description'), rows });
}

export function timeSentences({ specification, isClassic }: Reading): Block[] {
  const [model] = specification.models;
  if (!model || model.rules.length + model.facts.length === 0) return [];
  const { start, end, step, lambda } = model;
  const stepping =
    step === undefined || isClassic ? [] : [', with the step ', row(SIGNS.step, SIGNS['='], termBox(step))];
  const delays =
    lambda === undefined
      ? []
      : [' Every delay lies at the share ', termBox(lambda), ' of the way from the least to the greatest.'];
  return [
    {
      kind: 'paragraph',
      text: [
        'Time runs from ',
        termBox(start),
        ' to ',
        termBox(end),
        ...stepping,
        '.',
        ...delays,
        ' Variables and parameters are in italics.',
      ],
    },
  ];
}
