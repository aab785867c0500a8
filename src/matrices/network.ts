import { error, warning, type Diagnostic, type Span } from '../core/diagnostic.js';
import { COMBINATION_FUNCTIONS, suppliedFunction, type CombinationFunction } from './functions.js';
import { cellOf } from './matlab/array.js';
import { throwErrors, type RoleMatrix, type Roles } from './roles.js';

/** A number, or the state whose level stands in for it. States count from 0 here. */
export type Amount = { readonly span: Span } & ({ readonly value: number } | { readonly state: number });

export interface Link {
  readonly from: number;
  /** Its column of `mb`, from 0. */
  readonly place: number;
  readonly weight: Amount;
  readonly span: Span;
}

export interface UsedFunction {
  readonly definition: CombinationFunction;
  readonly weight: Amount;
  readonly parameters: readonly Amount[];
}

export interface NetworkState {
  readonly links: readonly Link[];
  readonly speed: Amount;
  readonly functions: readonly UsedFunction[];
  readonly initial: Amount;
  /** Its row of `mb`. */
  readonly span: Span;
}

/** What the role matrices say, state by state. */
export interface Network {
  readonly states: readonly NetworkState[];
  /** The number of impacts on each state, with the zeros that pad a short row. */
  readonly width: number;
  readonly end: Amount & { readonly value: number };
  readonly step: Amount & { readonly value: number };
}

/** `isSupplied` says whether the model that uses the file declares a name. */
export function networkOf(roles: Roles, isSupplied: (name: string) => boolean, diagnostics: Diagnostic[]): Network {
  const reader = new RoleReader(roles, isSupplied, diagnostics);
  const [end, step] = [roles.endtimeofsimulation, roles.dt].map(({ name, cells: [{ value, span }] }) => {
    if (!(value > 0 && value < Infinity))
      diagnostics.push(error('matrix-time', `${name} must be a number above 0, and is ${value}.`, { span }));
    return { value, span };
  });
  const [count, width] = roles.mb.shape;
  const states = Array.from({ length: count }, (_, row) => reader.state(row));
  throwErrors(diagnostics);
  return { states, width, end, step };
}

class RoleReader {
  constructor(
    private readonly roles: Roles,
    private readonly isSupplied: (name: string) => boolean,
    private readonly diagnostics: Diagnostic[],
  ) {}

  state(row: number): NetworkState {
    const { mb, msv, msa, iv } = this.roles;
    return {
      links: this.links(row),
      speed: this.amount(msv, msa, 0, row),
      functions: this.functions(row),
      initial: this.amount(iv, undefined, 0, row),
      span: cellOf(mb, row)!.span,
    };
  }

  private links(row: number): Link[] {
    const { mb, mcwv, mcwa } = this.roles;
    return [...Array(mb.shape[1]).keys()].flatMap((place) => {
      const { value, span } = cellOf(mb, row, place)!;
      const weight = this.amount(mcwv, mcwa, 0, row, place);
      if (!Number.isNaN(value) && (value !== 0 || !isZero(weight)))
        return [{ from: this.stateIn(mb, 'a link from state', row, place), place, weight, span }];
      if (!isZero(weight) && !this.diagnostics.some(({ code }) => code === 'matrix-idle-weight')) {
        const message = `Row ${row + 1} of ${('state' in weight ? mcwa! : mcwv).name} has a weight in column ${place + 1}, where mb has no link. Such weights have no effect.`;
        this.diagnostics.push(warning('matrix-idle-weight', message, { span: weight.span }));
      }
      return [];
    });
  }

  private functions(row: number): UsedFunction[] {
    const { mcf, mcfwv, mcfwa, mcfpv, mcfpa } = this.roles;
    const columns = [...mcf.cells.keys()].map((column) => ({
      column,
      weight: this.amount(mcfwv, mcfwa, 0, row, column),
    }));
    const weighted = columns.filter(({ weight }) => !isZero(weight));
    const total = weighted.reduce((sum, { weight }) => sum + ('value' in weight ? weight.value : NaN), 0);
    if (total === 0) {
      const cause = weighted.length > 0 ? 'has weights that add up to 0' : 'gives no function a weight';
      const message = `State X${row + 1} has no combination function: row ${row + 1} of ${mcfwv.name} ${cause}.`;
      const suggestion =
        'Put 1 in the column of its function. A state that keeps its level needs one too, and speed 0.';
      this.diagnostics.push(error('matrix-no-function', message, { span: cellOf(mcfwv, row)!.span, suggestion }));
    }
    return weighted.map(({ column, weight }) => {
      const definition = this.definitionOf(row, column, weight);
      const parameters = definition.parameters.map((_, i) => this.amount(mcfpv, mcfpa, 1, row, i, column));
      return { definition, weight, parameters };
    });
  }

  private definitionOf(row: number, column: number, weight: Amount): CombinationFunction {
    const { mcf, mcfwv, mcfwa, mcfpv } = this.roles;
    const { value: number, span } = mcf.cells[column];
    const known = COMBINATION_FUNCTIONS.find((each) => each.number === number);
    const supplied = suppliedFunction(number, mcfpv.shape[1]);
    if (known || this.isSupplied(supplied.member)) return known ?? supplied;
    const { member, parameters } = supplied;
    const variables = parameters.map((_, i) => `P${i + 1}`);
    const suggestion = [
      'Its meaning differs between copies of the library. Supply it in a .leadsto file, and run that:',
      `use ${JSON.stringify(span.source.name.split('/').at(-1))}`,
      `sort Combination += ${member}(${parameters.map(() => 'Amount').join(', ')})`,
      `define aggregated(Y) = amount(P1) * impact(Y, 1) + amount(P2) * impact_on(Y):  # your formula`,
      `  combination(Y) = ${member}(${variables.join(', ')})`,
    ].join('\n          ');
    const matrix = 'state' in weight ? mcfwa! : mcfwv;
    const message = `State X${row + 1} uses function number ${number}, which is not known: row ${row + 1} of ${matrix.name} gives it a weight.`;
    this.diagnostics.push(
      error('matrix-unknown-function', message, {
        span: weight.span,
        notes: [{ message: `${number} is entry ${column + 1} of ${mcf.name}.`, span }],
        suggestion: Number.isInteger(number) && number > 0 ? suggestion : undefined,
      }),
    );
    return supplied;
  }

  /** The adaptive twin's state if it names one, and otherwise the number. `empty` is what NaN stands for. */
  private amount(
    fixed: RoleMatrix,
    adaptive: RoleMatrix | undefined,
    empty: number,
    ...place: [row: number, column?: number, page?: number]
  ): Amount {
    const pointer = adaptive && cellOf(adaptive, ...place);
    if (pointer?.value) return { state: this.stateIn(adaptive!, 'the level of state', ...place), span: pointer.span };
    const { value, span } = cellOf(fixed, ...place) ?? { ...cellOf(fixed, place[0])!, value: NaN };
    if (Math.abs(value) === Infinity) {
      const message = `Row ${place[0] + 1} of ${fixed.name} holds an infinite number.`;
      this.diagnostics.push(error('matrix-infinite', message, { span, suggestion: 'Write a large one, such as 1e9.' }));
    }
    return { value: Number.isNaN(value) ? empty : value, span };
  }

  private stateIn(matrix: RoleMatrix, what: string, ...place: [row: number, column?: number, page?: number]): number {
    const { value, span } = cellOf(matrix, ...place)!;
    const [count] = this.roles.mb.shape;
    if (!Number.isInteger(value) || value < 1 || value > count) {
      const message = `Row ${place[0] + 1} of ${matrix.name} has ${what} ${value}, which does not exist: the states are 1 to ${count}.`;
      const suggestion = `${matrix.name} holds the numbers of states, and NaN where there is none.`;
      this.diagnostics.push(error('matrix-unknown-state', message, { span, suggestion }));
    }
    return value - 1;
  }
}

function isZero(amount: Amount): boolean {
  return 'value' in amount && amount.value === 0;
}
