import { fail, type Diagnostic } from '../core/diagnostic.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import { roleTables } from '../matrices/write-tables.js';
import { simulate, soleModelOf, type RunOptions } from './simulate.js';

export { convertMatrices, type ConvertMatricesOptions } from '../matrices/translate.js';

/** The role matrices of a model on the networks library, as Markdown tables. They are read from a run. */
export function roleMatrices(
  file: LoadedFile,
  options: Omit<RunOptions, 'only'> = {},
): { text: string; warnings: Diagnostic[] } {
  if (!file.sources.some(({ name }) => name === 'std:networks')) {
    fail('not-a-network', `${file.sources[0].name} has no role matrices, since it does not say: use networks`, {
      suggestion: 'For the rules of any model as a document, see leadsto typeset.',
    });
  }
  const loaded = withSettings(file, options);
  return roleTables(soleModelOf(loaded), simulate(loaded, options));
}
