import { fail, type Source, type Span } from '../core/diagnostic.js';
import { extensionOf, joinPath, normalisePath } from '../core/paths.js';
import { isTableFile } from '../core/table-file.js';
import type { ForeignFile, ForeignTranslator, Include, LoadOptions, ModelTranslator } from '../model/specification.js';
import { declares, privateNames, withPrivateNames } from './library-names.js';
import type { Report } from './report.js';
import type { TokenStream } from './syntax/cursor.js';
import type { FileSyntax, UseSyntax } from './syntax/declarations.js';
import { tokenize } from './syntax/lexer.js';
import { parseFile } from './syntax/parse-file.js';
import type { WrittenSpan } from './syntax/tree.js';

/** By extension, such as `.scream`. */
export type Translators = Readonly<Record<string, ForeignTranslator | ModelTranslator>>;

export const STANDARD_PREFIX = 'std:';

export interface Parsed {
  readonly stream: TokenStream;
  readonly file: FileSyntax;
}

/** Gives an earlier parsing of the same text, or else a new one. */
export type Reuse = (source: Source, foreign: ForeignFile | undefined, parse: () => Parsed) => Parsed;

/** Parses a file and all that it uses, each once. A file comes after those that it uses. */
export function readFiles(
  root: Source,
  read: LoadOptions['read'],
  translators: Translators,
  nesting: number,
  report: Report,
  reuse?: Reuse,
): FileSyntax[] {
  const files: FileSyntax[] = [];
  const libraries = new Map<FileSyntax, { source: Source; stream: TokenStream }>();
  /** The names in a translated model are the libraries', whatever the file that uses it declares. */
  const translated = new Map<FileSyntax, TokenStream>();
  const parsed: FileSyntax[] = [];
  const sources = new Map([[normalisePath(root.name), root]]);
  const seen = new Set(sources.keys());
  report.sources.push(root);

  const open = (name: string): Source | undefined => {
    const text = sources.has(name) ? undefined : read?.(name);
    if (text !== undefined) {
      sources.set(name, { name, text });
      report.sources.push(sources.get(name)!);
    }
    return sources.get(name);
  };

  const include: Include = (path, from, span) => {
    const name = joinPath(from.name, path);
    const suggestion = read?.(`${name}.leadsto`) !== undefined ? `Did you mean "${path}.leadsto"?` : undefined;
    return open(name) ?? fail('no-file', `There is no file ${name}.`, { span, suggestion });
  };

  const openLibrary = ({ path, span }: UseSyntax): Source =>
    open(STANDARD_PREFIX + path) ??
    fail('no-file', `The standard library has no file named ${path}.`, {
      span,
      suggestion: `A file of your own takes double quotes: use "${path}.leadsto"`,
    });

  const follow = (use: UseSyntax, chain: readonly string[]): true => {
    const { path, span, sort } = use;
    const extension = use.standard ? '.leadsto' : extensionOf(path);
    const source = use.standard ? openLibrary(use) : include(path, span.source, span);
    const translate = translators[extension];
    checkNotation(use, extension, translate);
    const name = normalisePath(source.name);
    if (chain.includes(name)) {
      const cycle = [...chain.slice(chain.indexOf(name)), name].join(', which uses ');
      fail('cycle', `A file cannot use itself: ${cycle}.`, {
        span,
        suggestion: 'Move what they share to a file of its own.',
      });
    }
    const key = sort ? `${name} for ${sort.name}` : name;
    if (seen.has(key)) return true;
    seen.add(key);
    visit(
      source,
      [...chain, name],
      typeof translate === 'function' ? translate(source, sort!.name, include) : undefined,
    );
    return true;
  };

  const visit = (source: Source, chain: readonly string[], part?: ForeignFile): void => {
    const translate = translators[extensionOf(source.name)];
    const isDeclared = (name: string): boolean => parsed.some((file) => declares(file, name));
    const model = typeof translate === 'object' ? translate.model(source, isDeclared) : undefined;
    const foreign = part ?? model;
    report.warnings.push(...(foreign?.warnings ?? []));
    const spanOf = foreign ? originsOf(foreign) : (from: number, to: number): Span => ({ source, from, to });
    const parse = (): Parsed => {
      const stream = { tokens: tokenize((foreign ?? source).text), nesting, spanOf };
      return { stream, file: parseFile(stream, report) };
    };
    const { stream, file } = reuse ? reuse(source, foreign, parse) : parse();
    parsed.push(file);
    if (model) translated.set(file, stream);
    if (source !== root && source.name.startsWith(STANDARD_PREFIX)) libraries.set(file, { source, stream });
    for (const use of file.uses) {
      if (!report.attempt(() => follow(use, chain), use.span)) report.incomplete = true;
    }
    files.push(file);
  };

  visit(root, [...seen]);
  const renamed = privateNames(
    new Map([...libraries].map(([file, { source }]) => [source.name.slice(STANDARD_PREFIX.length), file])),
    files.filter((file) => !libraries.has(file)),
  );
  return files.map((file) => {
    const stream = renamed.size > 0 ? (libraries.get(file)?.stream ?? translated.get(file)) : undefined;
    return stream ? parseFile({ ...stream, tokens: withPrivateNames(stream.tokens, renamed) }, report) : file;
  });
}

function checkNotation({ path, span, sort }: UseSyntax, extension: string, translate?: Translators[string]): void {
  const isForeign = typeof translate === 'function';
  const refuse = (message: string, suggestion: string): never => fail('bad-use', message, { span, suggestion });
  if (isForeign && !sort) refuse(`Say whom this ${extension} file is for.`, `As in: use "${path}" for Agent`);
  if (!translate && extension !== '.leadsto') {
    const asTable = isTableFile(path) ? `A table needs a name: use "${path}" as NAME. ` : '';
    const classic = extension === '.lt' || extension === '.fm';
    refuse(
      `${path} is not a .leadsto file.`,
      classic ? 'Turn it into one with leadsto convert.' : `${asTable}Recorded data goes in with --input.`,
    );
  }
  if (!isForeign && sort) refuse(`A ${extension} file is not used for a sort.`, `Leave out "for ${sort.name}".`);
}

function originsOf({ text, origins }: ForeignFile): (from: number, to: number) => WrittenSpan {
  return (from, to) => {
    let [low, high] = [0, origins.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (origins[middle].offset <= from) low = middle;
      else high = middle - 1;
    }
    const { span } = origins[low];
    return { source: span.source, from: span.from, to: span.to, written: text.slice(from, to) };
  };
}
