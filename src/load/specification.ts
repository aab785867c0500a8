import { loadClassicModel, loadClassicProperties } from '../classic/load.js';
import { commandLine } from '../core/command-line.js';
import { fail, type Source } from '../core/diagnostic.js';
import { extensionOf } from '../core/paths.js';
import { loadLeadsto, type Observer } from '../language/load.js';
import { translateMatrices } from '../matrices/translate.js';
import type { LoadOptions, Specification } from '../model/specification.js';
import { translateScream } from '../scream/translate.js';

const TRANSLATORS = { '.scream': translateScream, '.m': { model: translateMatrices } };

/** Reads a model, properties or an experiment in the notation that the name's extension gives. */
export function loadSpecification(source: Source, options: LoadOptions = {}, observer?: Observer): Specification {
  switch (extensionOf(source.name)) {
    case '.leadsto':
    case '.m':
      return loadLeadsto(source, options, TRANSLATORS, observer);
    case '.lt':
      return loadClassicModel(source, options);
    case '.fm':
      return loadClassicProperties(source, options);
    default:
      fail('unknown-format', `${source.name} is not named as a model or as properties.`, {
        suggestion: suggestionFor(source.name),
      });
  }
}

function suggestionFor(name: string): string {
  if (extensionOf(name) === '.scream') return `A .leadsto model runs it, with: use "${name}" for SORT`;
  const usual = 'A model ends in .leadsto, .lt or .m, and properties in .leadsto or .fm.';
  return /\.(jsonl|csv|tsv|tr)$/i.test(name)
    ? `${usual} To see this trace: ${commandLine('plot', name, '-o', 'figure.svg')}`
    : usual;
}
