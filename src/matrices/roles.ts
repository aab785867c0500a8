import { error, LeadstoError, warning, type Diagnostic, type Span } from '../core/diagnostic.js';
import { cellOf, type Matrix } from './matlab/array.js';
import type { Script } from './matlab/script.js';

/** The template's names, each with those that other versions of it use. Case does not matter. */
const SPELLINGS = {
  mb: [],
  mcwv: ['mcw'],
  msv: ['ms'],
  mcf: [],
  mcfwv: ['mcfw'],
  mcfpv: ['mcfp'],
  iv: ['miv', 'initialvalues', 'initial_values'],
  endtimeofsimulation: ['endtime', 'end_time', 'end_time_of_simulation'],
  dt: ['deltat', 'delta_t'],
  mcwa: [],
  msa: [],
  mcfwa: [],
  mcfpa: [],
} as const;
const OPTIONAL = ['mcwa', 'msa', 'mcfwa', 'mcfpa'] as const;

type RoleName = keyof typeof SPELLINGS;

export interface RoleMatrix extends Matrix {
  /** As the file spells it. */
  readonly name: string;
  readonly span: Span;
}

type Optional = (typeof OPTIONAL)[number];
export type Roles = Record<Exclude<RoleName, Optional>, RoleMatrix> & Partial<Record<Optional, RoleMatrix>>;

export function throwErrors(diagnostics: readonly Diagnostic[]): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new LeadstoError(errors.slice(0, 50));
}

/** The matrices of a script, of sizes that fit each other. Those with one number for each state are columns. */
export function rolesOf(script: Script, file: string, diagnostics: Diagnostic[]): Roles {
  const roles = findMatrices(script, file, diagnostics);
  throwErrors(diagnostics);
  for (const name of ['msv', 'msa', 'iv', 'mcf'] as const) {
    const matrix = roles[name];
    if (matrix?.shape[0] === 1) roles[name] = { ...matrix, shape: [matrix.cells.length, 1, 1] };
  }
  checkSizes(roles, diagnostics);
  throwErrors(diagnostics);
  return roles;
}

function findMatrices({ variables, places, faults }: Script, file: string, diagnostics: Diagnostic[]): Roles {
  const roles: Partial<Roles> = {};
  const missing: string[] = [];
  for (const [role, others] of Object.entries(SPELLINGS) as [RoleName, readonly string[]][]) {
    const spelt = (wanted: string): string[] => [...variables.keys()].filter((name) => name.toLowerCase() === wanted);
    const name = variables.has(role) ? role : [role, ...others].flatMap(spelt)[0];
    const isOptional = (OPTIONAL as readonly string[]).includes(role);
    const fault = faults.get(name)?.diagnostics[0];
    const matrix = variables.get(name) as Matrix | undefined;
    if (fault) diagnostics.push({ ...fault, message: `${name} cannot be read: ${fault.message}.` });
    else if (matrix?.cells.length) roles[role] = { ...matrix, name, span: places.get(name)! };
    else if (!isOptional) missing.push(role);
  }
  if (missing.length > 0) {
    const suggestion = missing.includes('mb')
      ? 'A .m file is read as the role matrices of a network model: mb, mcwv, msv, mcf, mcfwv, mcfpv and iv.'
      : 'Only this file is read. Copy in what another script or the workspace provides.';
    diagnostics.push(error('matrix-missing', `It gives no value to ${missing.join(', ')}.`, { file, suggestion }));
  }
  return roles as Roles;
}

function checkSizes(roles: Roles, diagnostics: Diagnostic[]): void {
  const { mb, mcf } = roles;
  const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
  /** How many there must be along a dimension, and why. */
  type Wanted = readonly [count: number, reason: string, by?: RoleMatrix] | undefined;
  const states: Wanted = [mb.shape[0], `mb has ${plural(mb.shape[0], 'row')}, one for each state`, mb];
  const links: Wanted = [mb.shape[1], `mb has ${plural(mb.shape[1], 'column')}`, mb];
  const functions: Wanted = [mcf.cells.length, `mcf lists ${plural(mcf.cells.length, 'function')}`, mcf];
  const one: Wanted = [1, 'it should have 1'];
  const sizes: [RoleMatrix | undefined, ...Wanted[]][] = [
    [mb, undefined, undefined, one],
    [mcf, undefined, one, one],
    [roles.mcwv, states, links, one],
    [roles.mcwa, states, links, one],
    [roles.msv, states, one, one],
    [roles.msa, states, one, one],
    [roles.mcfwv, states, functions, one],
    [roles.mcfwa, states, functions, one],
    [roles.mcfpv, states, undefined, functions],
    [roles.mcfpa, states, undefined, functions],
    [roles.iv, states, one, one],
    [roles.endtimeofsimulation, one, one, one],
    [roles.dt, one, one, one],
  ];
  for (const [matrix, ...wanted] of sizes) {
    for (const [dimension, [count, reason, by] = []] of wanted.entries()) {
      if (!matrix || count === undefined || matrix.shape[dimension] === count) continue;
      const [noun, size] = [['row', 'column', 'page'][dimension], matrix.shape[dimension]];
      const stride = matrix.shape.slice(0, dimension).reduce((a, b) => a * b, 1);
      const surplus = matrix.cells.filter((_, i) => Math.floor(i / stride) % size >= count);
      const used = surplus.findIndex(({ value }) => !Number.isNaN(value) && (value !== 0 || dimension === 0));
      const last = cellOf(
        matrix,
        dimension === 0 ? size - 1 : 0,
        dimension === 1 ? size - 1 : 0,
        dimension === 2 ? size - 1 : 0,
      );
      const culprit = dimension > 0 && used >= 0 ? (matrix.cells.indexOf(surplus[used]) % matrix.shape[0]) + 1 : 1;
      const where = dimension > 0 ? `, in row ${culprit} as in all others` : '';
      const fault = size < count ? `${noun} ${size + 1} is missing` : `${noun} ${count + 1} is one too many`;
      const message = `${matrix.name} has ${plural(size, noun)}, but ${reason}: ${fault}${where}.`;
      const notes = [matrix, by].flatMap((each) =>
        each ? { message: `${each.name} is assigned here.`, span: each.span } : [],
      );
      const span = (surplus[Math.max(0, used)] ?? last).span;
      // The template never looks at what is left over, and a script with an empty row too many runs there.
      const isHarmless = size > count && used < 0;
      diagnostics.push(
        isHarmless
          ? warning('matrix-size', `${message} It is empty, and is ignored.`, { span })
          : error('matrix-size', message, { span, notes }),
      );
      if (!isHarmless) break;
    }
  }
}
