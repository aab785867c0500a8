import { fail, type Source, type Span } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { abridgedList } from '../../core/text.js';
import { extensionOf } from '../../core/paths.js';
import { blocksOfComment, section, type Block, type Document } from '../document.js';
import { scopeOf } from '../formula/print.js';
import type { Scope } from '../formula/scope.js';
import { dataTable, parametersTable, sortsTable, statesTable, timeSentences } from './declarations.js';
import { legendOf } from './legend.js';
import { matrixBlocks } from './matrices.js';
import { Properties } from './properties.js';
import { titleOf, type Part, type Reading } from './reading.js';
import { screamBlocks } from './scream.js';
import { blocksOf, dynamicsOf, statementOf, type Entry } from './statements.js';
import { studiesOf } from './studies.js';
import { withoutUnusedLibrary } from './unused.js';

const HEADINGS = {
  notation: 'Notation',
  matrices: 'Role matrices',
  sorts: 'Sorts',
  parameters: 'Parameters',
  data: 'Data',
  states: 'States',
  minds: 'Concepts and contexts',
  rules: 'Dynamics',
  properties: 'Properties',
  experiments: 'Experiments',
};

export type SectionName = keyof typeof HEADINGS;

export const SECTIONS = Object.keys(HEADINGS) as SectionName[];

export interface ContentOptions {
  /** Only these rules. The name of a function or of a defined state picks its equations. */
  readonly rules?: readonly string[];
  /** Only these properties. */
  readonly properties?: readonly string[];
  /** Only these sections. A single one has no heading. */
  readonly sections?: readonly SectionName[];
  /** Show each pattern as the formula that it stands for. */
  readonly expand?: boolean;
  /** Show difference equations as leads-to rules. */
  readonly arrows?: boolean;
  /** Whether what the standard library declares is shown too. It is, unless this is `false`. */
  readonly libraries?: boolean;
  /** Used files or libraries to leave out, by their names. The folder and the extension may be left out. */
  readonly without?: readonly string[];
}

type Kind = 'rules' | 'properties';

const isMatrices = ({ name }: Source): boolean => extensionOf(name) === '.m';
const isMind = ({ name }: Source): boolean => extensionOf(name) === '.scream';

export function modelDocument(reading: Reading, options: ContentOptions): Document {
  const { rules = [], properties = [], sections } = options;
  const contents = new Contents(reading, options);
  const titles = reading.parts.flatMap(({ syntax }) =>
    syntax.hints.flatMap((hint) => (hint.kind === 'title' ? [hint.title] : [])),
  );
  const title = titles.at(-1) ?? titleOf(reading.specification.sources[0]);
  if (rules.length + properties.length === 0) return { title, blocks: contents.sections(sections) };
  if (sections) fail('bad-usage', 'Pick either whole sections, or single rules and properties.');
  const blocks = [
    ...rules.flatMap((name) => picked(name, 'rule', contents.all('rules'))),
    ...properties.flatMap((name) => picked(name, 'property', contents.all('properties'))),
  ];
  return { title, blocks };
}

class Contents {
  private readonly scope: Scope;
  private readonly entries: ReadonlyMap<Part, Record<Kind, Entry[]>>;
  private readonly leadIns = new Map<Span, string>();
  private readonly sources: readonly Source[];
  private readonly parts: readonly Part[];

  constructor(
    private readonly reading: Reading,
    options: ContentOptions,
  ) {
    const properties = new Properties(reading, scopeOf(reading.meanings, options.expand));
    const isPicked = options.rules?.length;
    const written = (isPicked ? reading.parts : withoutUnusedLibrary(reading)).filter(({ source }) => !isMind(source));
    this.scope = properties.scope;
    this.entries = new Map(
      written.map((part) => [
        part,
        { rules: dynamicsOf(part, this.scope, !!options.arrows), properties: properties.entriesOf(part) },
      ]),
    );
    this.sources = shownSources(reading.specification.sources, options);
    // The matrices say all that a .m file does.
    this.parts = written.filter(({ source }) => this.sources.includes(source) && !isMatrices(source));
    const spansOf = (...lists: (readonly { span: Span }[])[]): Span[] => lists.flat().map(({ span }) => span);
    for (const [{ comments, syntax }, own] of this.entries) {
      const found = comments.leadIns(spansOf(own.rules, own.properties), spansOf(syntax.parameters, syntax.states));
      for (const [span, text] of found) this.leadIns.set(span, text);
    }
  }

  all(kind: Kind): [Entry, Part][] {
    return [...this.entries].flatMap(([part, own]) => own[kind].map((entry): [Entry, Part] => [entry, part]));
  }

  sections(only?: readonly SectionName[]): Block[] {
    const { reading, scope } = this;
    for (const name of only ?? []) if (!SECTIONS.includes(name)) refuseName('section', name, SECTIONS);
    const [root] = reading.specification.sources;
    const opening = only ? undefined : this.parts.find(({ source }) => source === root);
    const isWanted = (name: SectionName): boolean => only?.includes(name) ?? true;
    const headed = (name: SectionName, blocks: Block[]): Block[] =>
      !isWanted(name) ? [] : only?.length === 1 ? blocks : section(HEADINGS[name], 1, blocks);
    // The legend explains the other sections that are shown. By itself, it explains them all.
    const isLegendAlone = only?.every((name) => name === 'notation');
    const body = SECTIONS.flatMap((name) =>
      name !== 'notation' && (isWanted(name) || isLegendAlone) ? headed(name, this.blocks(name, opening)) : [],
    );
    const notation = headed('notation', [...timeSentences(reading), ...legendOf(scope.conventions)]);
    const blocks = [...blocksOfComment(opening?.comments.preface ?? ''), ...notation, ...body];
    return blocks.length > 0
      ? blocks
      : fail('nothing-to-typeset', `${root.name} has no ${only?.join(' or ') ?? 'declarations'}.`);
  }

  /** The preface of the `opening` file has been shown already. */
  private blocks(name: Exclude<SectionName, 'notation'>, opening?: Part): Block[] {
    const { parts, reading, scope, leadIns } = this;
    switch (name) {
      case 'matrices':
        return this.sources
          .filter(isMatrices)
          .slice(0, 1)
          .flatMap((source) => matrixBlocks(reading.matrices!(), source));
      case 'sorts':
        return sortsTable(parts, scope);
      case 'parameters':
        return parametersTable(parts, reading, scope, leadIns);
      case 'data':
        return dataTable(parts, reading);
      case 'states':
        return statesTable(parts, scope, leadIns);
      case 'minds':
        return byFile(this.sources.filter(isMind).map((source) => [source, screamBlocks(source)]));
      case 'rules':
      case 'properties':
        return byFile(parts.map((part) => [part.source, this.statements(part, name, part !== opening)]));
      case 'experiments':
        return parts.flatMap((part) => studiesOf(part, reading, scope));
    }
  }

  private statements(part: Part, kind: Kind, showsPreface: boolean): Block[] {
    const own = this.entries.get(part)!;
    if (own[kind].length === 0) return [];
    const isFirst = kind === 'rules' || own.rules.length === 0;
    return [
      ...blocksOfComment(showsPreface && isFirst ? part.comments.preface : ''),
      ...blocksOfComment(
        part.isAbridged && isFirst ? 'Of this library, only the cases that the model uses are shown.' : '',
      ),
      ...blocksOf(own[kind], part, this.leadIns),
    ];
  }
}

/** Under their files' names, if several files have something. */
function byFile(files: readonly [Source, Block[]][]): Block[] {
  const filled = files.filter(([, blocks]) => blocks.length > 0);
  return filled.flatMap(([source, blocks]) => (filled.length > 1 ? section(titleOf(source), 2, blocks) : blocks));
}

function shownSources(sources: readonly Source[], { libraries = true, without = [] }: ContentOptions): Source[] {
  const stemOf = (name: string): string => name.replace(/^std:|^.*[/\\]/, '').replace(/\.\w+$/, '');
  const stems = sources.map(({ name }) => stemOf(name));
  for (const name of without) if (!stems.includes(stemOf(name))) refuseName('file', name, stems);
  return sources.filter(
    ({ name }, i) => (libraries || !name.startsWith('std:')) && !without.map(stemOf).includes(stems[i]),
  );
}

function picked(name: string, what: 'rule' | 'property', entries: readonly [Entry, Part][]): Block[] {
  const named = entries.filter(([{ names }]) => names.includes(name));
  // A rule that has the name of the state which it brings about is meant before that state's definitions.
  const found = named.some(([{ kind }]) => kind === what) ? named.filter(([{ kind }]) => kind === what) : named;
  if (found.length === 0) refuseName(what, name, [...new Set(entries.flatMap(([{ names }]) => names))]);
  return found.map(([entry, part]) => statementOf(entry, part));
}

function refuseName(what: string, name: string, known: readonly string[]): never {
  return fail(`unknown-${what}`, `There is no ${what} named ${name}.`, {
    suggestion: didYouMean(name, known) ?? (known.length > 0 ? `The names are: ${abridgedList(known, 12)}` : undefined),
  });
}
