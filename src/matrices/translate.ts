import type { Diagnostic, Source } from '../core/diagnostic.js';
import { printable } from '../core/text.js';
import { joinLines, type ForeignFile } from '../model/specification.js';
import { captionsOf, prefaceOf } from './captions.js';
import { readScript } from './matlab/script.js';
import { networkOf } from './network.js';
import { rolesOf } from './roles.js';
import { modelLines } from './write-model.js';

/** The role matrices of a MATLAB script as `.leadsto` text, in which state j is `xj`. */
export function translateMatrices(source: Source, isDeclared: (name: string) => boolean): ForeignFile {
  const warnings: Diagnostic[] = [];
  const network = networkOf(rolesOf(readScript(source), source.name, warnings), isDeclared, warnings);
  return { ...joinLines(modelLines(network)), warnings };
}

export interface ConvertMatricesOptions {
  /** Call the states x1, x2 and so on, even where the file has names for them. */
  readonly numbered?: boolean;
}

/** A `.leadsto` file to keep in place of a MATLAB script, with the names that its comments or legend give the states. */
export function convertMatrices(
  source: Source,
  { numbered = false }: ConvertMatricesOptions = {},
): { text: string; warnings: Diagnostic[] } {
  const warnings: Diagnostic[] = [];
  const script = readScript(source);
  const roles = rolesOf(script, source.name, warnings);
  const lines = modelLines(
    networkOf(roles, () => false, warnings),
    captionsOf(script, roles),
    numbered,
  );
  const preface = prefaceOf(script).map((line) => `# ${printable(line)}\n`);
  return { text: `${preface.join('')}${preface.length > 0 ? '\n' : ''}${joinLines(lines).text}`, warnings };
}
