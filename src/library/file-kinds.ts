import { extensionOf } from '../core/paths.js';
import { traceFormatOf } from '../load/traces.js';

/** A `source` is a model, properties or an experiment. A `part` loads only inside a model. */
export type FileKind = 'source' | 'part' | 'trace';

export const KINDS_VIEWED =
  ".leadsto, .lt, .fm, .m, .jsonl or .tr files, tables (.csv, .tsv, .tab, .txt, .xlsx), or an experiment's folder";

/** What a file holds, going by its name. */
export function fileKindOf(name: string): FileKind | undefined {
  const extension = extensionOf(name);
  if (['.leadsto', '.lt', '.fm', '.m'].includes(extension)) return 'source';
  if (extension === '.scream') return 'part';
  return traceFormatOf(name) && 'trace';
}
