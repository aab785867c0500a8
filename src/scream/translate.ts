import { fail, LeadstoError, type Diagnostic, type Source } from '../core/diagnostic.js';
import { quoteName } from '../core/term.js';
import { joinLines, type ForeignFile, type Include } from '../model/specification.js';
import { checkStatements } from './check.js';
import { lowerNetwork } from './lower-network.js';
import { lowerParameters, lowerSorts } from './lower-parameters.js';
import { parseScream } from './parse.js';
import { SETTINGS } from './settings.js';
import type { Statement } from './syntax.js';
import { Vocabulary } from './vocabulary.js';

const MOST_FILES = 200;

/** A SCREAM model as `.leadsto` text, for each member of a sort. */
export function translateScream(source: Source, sortName: string, include: Include): ForeignFile {
  const statements = statementsOf(source, include, new Set());
  const diagnostics: Diagnostic[] = [...checkStatements(statements)];
  const names = new Vocabulary(statements, diagnostics);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new LeadstoError(errors);

  const file = { source, from: 0, to: 0 };
  const lines = [
    { text: 'use scream', span: file },
    { text: `sort ScreamAgent += ${sortName}`, span: file },
    { text: `sort ScreamSetting += ${[...SETTINGS.keys()].map(quoteName).join(', ')}`, span: file },
    ...lowerSorts(statements, names),
    ...lowerParameters(statements, names, sortName, file),
    ...lowerNetwork(statements, names, sortName),
  ];
  return { ...joinLines(lines), warnings: diagnostics };
}

/** A file that is included twice, or includes itself, is read once. */
function statementsOf(source: Source, include: Include, seen: Set<string>): Statement[] {
  if (seen.has(source.name)) return [];
  seen.add(source.name);
  return parseScream(source).flatMap((statement) => {
    if (statement.kind !== 'include') return [statement];
    const { text, span } = statement.name;
    if (seen.size >= MOST_FILES)
      fail('scream-too-wide', `This model includes more than ${MOST_FILES} files.`, { span });
    return statementsOf(include(text, source, span), include, seen);
  });
}
