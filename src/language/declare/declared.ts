import type { Span } from '../../core/diagnostic.js';
import type { Term } from '../../core/term.js';
import type { Expr, FunctionDefinition, Sort } from '../../model/formula.js';
import type { Property } from '../../model/property.js';
import type { Parameter } from '../../model/specification.js';
import type { Expected } from '../lower/typed.js';
import type { Deferred, FunctionSyntax, ParameterSyntax, PropertySyntax } from '../syntax/declarations.js';
import { Table } from './table.js';

export interface Domain {
  readonly sort: Sort;
  readonly range?: Parameter['range'];
}

export interface DeclaredParameter extends Domain {
  readonly name: string;
  readonly span: Span;
  readonly value: Term;
  /** It gives the value unless a setting does. */
  readonly byDefault: Expr;
}

export type Parameters = Table<ParameterSyntax, DeclaredParameter>;

export interface DeclaredFunction {
  readonly definition: FunctionDefinition;
  readonly expects: readonly Expected[];
  readonly result: Sort;
  readonly readsStates: boolean;
  readonly usesParameters: boolean;
  /** The number of its parts, with the functions that it calls written out. */
  readonly size: number;
}

export type Functions = Table<FunctionSyntax, DeclaredFunction>;

export interface DeclaredProperty {
  readonly property: Property;
  readonly expects: readonly Expected[];
  readonly size: number;
}

export type Properties = Table<Deferred<PropertySyntax>, DeclaredProperty>;
