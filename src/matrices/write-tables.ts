import { warning, type Diagnostic } from '../core/diagnostic.js';
import { formatTerm, type Term } from '../core/term.js';
import { abridgedList, printable } from '../core/text.js';
import type { Model } from '../model/model.js';
import type { Trace } from '../trace/trace.js';
import { networkHistories } from './network-trace.js';
import { RolesInTrace, type NodeRoles, type Role } from './read-roles.js';

/** A `node` is a state whose level takes the place of a number. */
export type RoleCell = number | string | { readonly node: string };

type Column = readonly [heading: string, cellOf: (roles: NodeRoles) => RoleCell];

export interface RoleTable {
  readonly title: string;
  readonly headings: readonly string[];
  readonly rows: readonly (readonly RoleCell[])[];
}

export interface RoleMatrices {
  readonly notes: readonly string[];
  readonly tables: readonly RoleTable[];
  /** How many of the first columns name the state. */
  readonly keys: number;
  readonly warnings: Diagnostic[];
}

/** So that a name stays text in Markdown. An underscore inside a word already does. */
function escaped(text: string): string {
  return printable(text).replace(/[\\`*[\]<>|&~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');
}

const show = (term: Term): number | string => (typeof term === 'object' ? formatTerm(term) : term);

/** The role matrices of a run of a model on the networks library, as Markdown tables. */
export function roleTables(model: Model, trace: Trace): { text: string; warnings: Diagnostic[] } {
  const { notes, tables, warnings } = roleMatricesOf(model, trace);
  const written = (cell: RoleCell): string =>
    typeof cell === 'object' ? `**${escaped(cell.node)}**` : escaped(String(cell));
  const sections = tables.map(({ title, headings, rows }) => {
    const lines = [headings.map(escaped), headings.map(() => '---'), ...rows.map((row) => row.map(written))];
    return `## ${title}\n\n${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}`;
  });
  const heading = `# Role matrices${model.hints.title ? `: ${escaped(model.hints.title)}` : ''}`;
  return { text: `${[heading, notes.map(escaped).join('\n'), ...sections].join('\n\n')}\n`, warnings };
}

export function roleMatricesOf(model: Model, trace: Trace): RoleMatrices {
  const reader = new RolesInTrace(model, trace);
  const nodes = reader.nodes();
  const numbers = new Map(nodes.map(({ node }, i) => [formatTerm(node), `X${i + 1}`]));
  const numberOf = (node: Term): string => numbers.get(formatTerm(node)) ?? String(show(node));
  const cell = (role?: Role): RoleCell =>
    !role ? '' : 'node' in role ? { node: numberOf(role.node) } : show(role.value);
  const hasNames = nodes.some(({ node }, i) => node !== `x${i + 1}`);
  const heads: Column[] = [['State', ({ node }) => numberOf(node)]];
  if (hasNames) heads.push(['Name', ({ node }) => show(node)]);
  const table = (title: string, own: readonly Column[]): RoleTable => {
    const columns = [...heads, ...own];
    return {
      title,
      headings: columns.map(([heading]) => heading),
      rows: nodes.map((roles) => columns.map(([, cellOf]) => cellOf(roles))),
    };
  };

  const places = [...Array(Math.max(1, ...nodes.map(({ links }) => links.length))).keys()];
  const uses = functionColumns(nodes);
  const inputs = nodes.filter(({ functions }) => functions.length === 0).map(({ node }) => numberOf(node));
  const isClipped = networkHistories(trace, 'clipping', 1).some(
    ({ table: { args } }) => trace.data.terms.decode(args[0][0]) === 'yes',
  );
  const changing = [...reader.changing];
  const notes = [
    `The step is ${model.step}, and the last one starts at time ${Number((model.end - model.step!).toPrecision(12))}.`,
    'A state in bold stands for its level, which takes the place of a number.',
    inputs.length > 0 && `The model gives the level of ${inputs.join(', ')} as an input, with no function.`,
    isClipped && 'The function alogistic is cut off at 0.',
    changing.length > 0 && `These change during the run, and are shown at their first value: ${changing.join(', ')}.`,
  ];
  const tables = [
    table(
      'mb: base connectivity',
      places.map((i) => [`${i + 1}`, ({ links }) => (links[i] ? numberOf(links[i].from) : '')]),
    ),
    table(
      'mcw: connection weights',
      places.map((i) => [`${i + 1}`, ({ links }) => cell(links[i]?.weight)]),
    ),
    table('ms: speed factors', [['Speed', ({ speed }) => cell(speed)]]),
    table(
      'mcfw: combination function weights',
      uses.map(({ definition: { name, number }, of }) => [
        `${name}${number ? ` (${number})` : ''}`,
        (roles) => cell(of(roles)?.share),
      ]),
    ),
    table(
      'mcfp: combination function parameters',
      uses.flatMap(({ definition: { name, parameters, reads }, of }) =>
        [...parameters, ...(reads === 'halves' ? ['links in the scale'] : [])].map((parameter, i): Column => [
          `${name}: ${parameter.replace('_', ' ')}`,
          (roles) => cell(of(roles)?.parameters[i]),
        ]),
      ),
    ),
    table('iv: initial values', [['Level', ({ initial }) => show(initial)]]),
  ];
  const message = `Role matrices hold one value for a whole run, so the tables show the first of ${abridgedList(changing)}.`;
  return {
    notes: notes.filter((note) => note !== false),
    tables,
    keys: heads.length,
    warnings: changing.length > 0 ? [warning('changing-role', message)] : [],
  };
}

type Use = NodeRoles['functions'][number];

/** A function that one mixture has twice gets two columns. */
function functionColumns(
  nodes: readonly NodeRoles[],
): { definition: Use['definition']; of(roles: NodeRoles): Use | undefined }[] {
  const all = nodes.flatMap(({ functions }) => functions.map(({ definition }) => definition));
  const distinct = [...new Map(all.map((definition) => [definition.name, definition])).values()];
  return distinct
    .sort((a, b) => (a.number ?? Number.MAX_VALUE) - (b.number ?? Number.MAX_VALUE))
    .flatMap((definition) => {
      const usesIn = ({ functions }: NodeRoles): Use[] =>
        functions.filter((use) => use.definition.name === definition.name);
      const length = Math.max(...nodes.map((roles) => usesIn(roles).length));
      return Array.from({ length }, (_, copy) => ({ definition, of: (roles: NodeRoles) => usesIn(roles)[copy] }));
    });
}
