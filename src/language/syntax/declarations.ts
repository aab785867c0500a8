import type { Span } from '../../core/diagnostic.js';
import type { AnalysisKind, AnalysisLine, ItemForm } from '../../model/analysis.js';
import type { Binder, NameNode, Node, RuleSyntax, Word } from './tree.js';

export interface SortSyntax extends Word {
  readonly adds: boolean;
  readonly members: readonly Node[];
}

export interface SettingSyntax extends Word {
  readonly value: Node;
}

export interface ParameterSyntax extends SettingSyntax {
  readonly quoted: boolean;
  /** One range, one sort, or the choices. */
  readonly domain?: readonly Node[];
}

export interface TimeSyntax {
  readonly span: Span;
  readonly start?: Node;
  readonly end?: Node;
  readonly step?: Node;
}

export interface StateSyntax {
  readonly span: Span;
  readonly head: NameNode;
  readonly value?: Node;
  readonly open: boolean;
  readonly persistent: boolean;
  readonly input: boolean;
}

export interface FunctionSyntax extends Word {
  readonly binders: readonly Binder[];
  readonly body: Node;
}

export interface UseSyntax {
  readonly span: Span;
  readonly path: string;
  readonly standard: boolean;
  readonly sort?: Word;
}

/** `use "ties.csv" as ties with "--delimiter tab"`. Its word is the table's name. */
export interface TableSyntax extends Word {
  readonly path: Word;
  /** The flags for reading it, or an empty text. */
  readonly flags: string;
}

export interface FactSyntax {
  readonly span: Span;
  readonly binders: readonly Binder[];
  readonly where?: Node;
  readonly items: readonly Node[];
  readonly when: { readonly oneStep: boolean; readonly from?: Node; readonly to?: Node; readonly period?: Node };
}

/** The body is parsed once the names are known: in `first time x > 3`, what is compared depends on what `x` is. */
export interface Deferred<Body> extends Word {
  readonly parse: (vocabulary: Vocabulary) => Body | undefined;
}

export interface Vocabulary {
  hasValue(name: string, arity: number): boolean;
  isProperty(name: string): boolean;
  isSort?(name: string): boolean;
}

export interface PropertySyntax {
  readonly span: Span;
  readonly binders: readonly Binder[];
  readonly body: Node;
}

/** `input "diary.csv" with "--time-unit days"`. Its word is the path. */
export interface InputSyntax extends Word {
  readonly flags: string;
}

export type ExperimentLine = { readonly span: Span } & (
  | { readonly kind: 'set'; readonly settings: readonly SettingSyntax[] }
  | { readonly kind: 'input'; readonly inputs: readonly InputSyntax[] }
  | {
      readonly kind: 'variant';
      readonly name: string;
      readonly settings: readonly SettingSyntax[];
      readonly inputs: readonly InputSyntax[];
    }
  | { readonly kind: 'vary'; readonly parameter: Word; readonly values: readonly { value: Node; step?: Node }[] }
  | { readonly kind: 'sample'; readonly count: Node; readonly ranges: readonly SettingSyntax[] }
  | { readonly kind: 'repeat' | 'seed' | 'until'; readonly value: Node }
  | { readonly kind: 'measure'; readonly measures: readonly SettingSyntax[] }
  | { readonly kind: 'baseline'; readonly names: readonly Word[]; readonly settings: readonly SettingSyntax[] }
  | { readonly kind: 'check'; readonly properties: readonly Word[] }
  | {
      readonly kind: 'expect';
      readonly properties: readonly Word[];
      readonly verdict: 'holds' | 'fails';
      readonly variants?: readonly Word[];
      readonly where?: readonly SettingSyntax[];
    }
  | {
      readonly kind: 'claim';
      readonly property: Word;
      readonly bound: 'at least' | 'at most';
      readonly share: Node;
      readonly confidence?: Node;
    }
);

export interface AnalysisItemSyntax extends Word {
  readonly values: readonly Node[];
  readonly partner?: string;
}

/** A line that only a `fit`, a `sensitivity` or a `search` has. */
export interface AnalysisLineSyntax {
  readonly kind: 'analysis';
  readonly span: Span;
  readonly line: AnalysisLine;
  readonly form: ItemForm;
  readonly items: readonly AnalysisItemSyntax[];
}

export interface AnalysisSyntax extends Deferred<readonly (ExperimentLine | AnalysisLineSyntax)[]> {
  readonly kind: AnalysisKind;
}

export interface LayerSyntax {
  readonly span: Span;
  readonly kind: 'path' | 'marker' | 'circle' | 'cells';
  readonly label?: string;
  readonly patterns: readonly Node[];
  readonly showing?: readonly Node[];
}

export interface ControlSyntax {
  readonly kind: 'button' | 'hold' | 'click';
  readonly label: string;
  readonly key?: Word;
  readonly patterns: readonly Node[];
}

export type HintSyntax =
  | { readonly kind: 'controls'; readonly controls: readonly ControlSyntax[] }
  | { readonly kind: 'title'; readonly title: string }
  | { readonly kind: 'hide'; readonly patterns: readonly Node[] }
  | { readonly kind: 'levels'; readonly pattern: Node }
  | { readonly kind: 'order'; readonly order: 'name' | 'time' }
  | {
      readonly kind: 'timeline' | 'curves';
      readonly title?: string;
      readonly axisLabel?: string;
      readonly patterns: readonly Node[];
    }
  | { readonly kind: 'plane'; readonly title?: string; readonly layers: readonly LayerSyntax[] }
  | { readonly kind: 'graph'; readonly title?: string; readonly nodes: Node; readonly edges: Node };

/** What one file declares, in the order in which it is written. */
export class FileSyntax {
  readonly uses: UseSyntax[] = [];
  readonly tables: TableSyntax[] = [];
  readonly sorts: SortSyntax[] = [];
  readonly parameters: ParameterSyntax[] = [];
  readonly settings: SettingSyntax[] = [];
  readonly times: TimeSyntax[] = [];
  readonly lambdas: Node[] = [];
  readonly states: StateSyntax[] = [];
  readonly closed: Node[] = [];
  readonly functions: FunctionSyntax[] = [];
  readonly facts: FactSyntax[] = [];
  readonly rules: RuleSyntax[] = [];
  readonly properties: Deferred<PropertySyntax>[] = [];
  /** For a property, the formulas that together should imply it. */
  readonly relations: Deferred<readonly Node[]>[] = [];
  readonly experiments: Deferred<readonly ExperimentLine[]>[] = [];
  readonly analyses: AnalysisSyntax[] = [];
  readonly hints: HintSyntax[] = [];
}
