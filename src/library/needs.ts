import { LeadstoError, type Diagnostic, type Source } from '../core/diagnostic.js';
import { checkModel } from '../engine/check-model.js';
import type { LoadOptions } from '../model/specification.js';
import { checkedSignatures, hasProperties } from './check.js';
import { load } from './load.js';
import { modelSignatures } from './signatures.js';
import { inputNames, planOf } from './study.js';

/** What a file needs of other files, as far as its errors let that be known. */
export interface Needs {
  /** The recorded traces that its experiment feeds to its runs. */
  readonly inputs: string[];
  /** The states of its model and its properties, by which recorded tables are read. */
  readonly signatures: string[];
  readonly errors: Diagnostic[];
}

/** Loads a file to learn its needs. The option `read` is asked for each file that it uses. */
export function needsOf(source: Source, options: LoadOptions): Needs {
  const needs: Needs = { inputs: [], signatures: [], errors: [] };
  try {
    const file = load(source, options);
    needs.signatures.push(...modelSignatures(file), ...(hasProperties(file) ? checkedSignatures(file) : []));
    needs.errors.push(
      ...file.models
        .slice(0, 1)
        .flatMap((model) => checkModel(model))
        .filter(({ severity }) => severity === 'error'),
    );
    const plan = planOf(file);
    if (plan) needs.inputs.push(...inputNames(plan.design));
  } catch (thrown) {
    if (!(thrown instanceof LeadstoError)) throw thrown;
    needs.errors.push(...thrown.diagnostics);
  }
  return needs;
}
