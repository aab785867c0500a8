// The language service's answers in the protocol's shapes.
import * as lsp from 'vscode-languageserver/node';
import type { Completions, Edit, OutlineItem, Problem, Word } from '../../library/language-service.js';
import type { Documents } from './documents.js';

type Shape = keyof typeof lsp.SymbolKind & keyof typeof lsp.CompletionItemKind;

/** The protocol's kinds pick an icon. Any other declaration has that of a module. */
const SHAPES: Record<string, Shape | undefined> = {
  state: 'Field',
  parameter: 'Constant',
  sort: 'Enum',
  term: 'EnumMember',
  function: 'Function',
  builtin: 'Function',
  variable: 'Variable',
  rule: 'Event',
  define: 'Event',
  property: 'Interface',
  given: 'Struct',
  variant: 'Class',
  measure: 'Property',
  file: 'File',
  use: 'File',
};

export function toDiagnostic(problem: Problem, documents: Documents): lsp.Diagnostic {
  const { severity, code, message, span, suggestion, notes = [] } = problem;
  return {
    range: documents.rangeOf(span),
    severity: severity === 'error' ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
    code,
    source: 'leadsto',
    message: [message, ...notes.flatMap((note) => (note.span ? [] : note.message)), suggestion ?? []].flat().join(' '),
    relatedInformation: notes.flatMap((note) =>
      note.span ? { message: note.message, location: documents.locationOf(note.span) } : [],
    ),
  };
}

/** For the problems at a range or, if it has none, for those on its lines. */
export function toCodeActions(problems: readonly Problem[], range: lsp.Range, documents: Documents): lsp.CodeAction[] {
  const placed = problems.map((problem) => ({ problem, ...documents.rangeOf(problem.span) }));
  const isAfter = (a: lsp.Position, b: lsp.Position): boolean => (a.line - b.line || a.character - b.character) > 0;
  const onLines = placed.filter(({ start, end }) => start.line <= range.end.line && range.start.line <= end.line);
  const touching = onLines.filter(({ start, end }) => !isAfter(start, range.end) && !isAfter(range.start, end));
  return (touching.length > 0 ? touching : onLines).flatMap(({ problem }) =>
    problem.fixes.map((fix) => ({
      title: fix.title,
      kind: lsp.CodeActionKind.QuickFix,
      isPreferred: fix.preferred,
      diagnostics: [toDiagnostic(problem, documents)],
      edit: toWorkspaceEdit([fix], documents),
    })),
  );
}

export function toWorkspaceEdit(edits: readonly Edit[], documents: Documents): lsp.WorkspaceEdit {
  const changes: Record<string, lsp.TextEdit[]> = {};
  for (const { span, text } of edits) {
    const { uri, range } = documents.locationOf(span);
    (changes[uri] ??= []).push({ range, newText: text });
  }
  return { changes };
}

export function toCompletionItems({ span, items }: Completions, documents: Documents): lsp.CompletionItem[] {
  const range = documents.rangeOf(span);
  const opensQuote = /['‘]/.test(span.source.text.slice(span.from, Math.min(span.to, span.from + 1)));
  return items.map(({ text, kind, detail, comment }, rank) => ({
    label: text,
    kind: lsp.CompletionItemKind[kind === 'keyword' ? 'Keyword' : (SHAPES[kind] ?? 'Module')],
    detail,
    documentation: comment,
    sortText: String(rank).padStart(6, '0'),
    // A name that needs quotes is found whether or not one has been typed.
    filterText: opensQuote ? text : text.replace(/^'/, ''),
    textEdit: { range, newText: text },
  }));
}

export function toSymbol(item: OutlineItem, documents: Documents): lsp.DocumentSymbol {
  return {
    name: item.name,
    detail: item.detail,
    kind: lsp.SymbolKind[SHAPES[item.kind] ?? 'Module'],
    range: documents.rangeOf(item.span),
    selectionRange: documents.rangeOf(item.nameSpan),
    children: item.children.map((child) => toSymbol(child, documents)),
  };
}

/** The protocol's types, by the kinds of word that have them. */
const TOKEN_TYPES: Record<string, string | undefined> = {
  keyword: 'keyword',
  comment: 'comment',
  string: 'string',
  number: 'number',
  state: 'method',
  function: 'function',
  builtin: 'function',
  parameter: 'parameter',
  sort: 'type',
  term: 'enumMember',
  variable: 'variable',
};
export const TOKEN_LEGEND = {
  tokenTypes: [...new Set([...Object.values(TOKEN_TYPES), 'class'])] as string[],
  tokenModifiers: [],
};

export function toSemanticTokens(words: readonly Word[], documents: Documents): lsp.SemanticTokens {
  const builder = new lsp.SemanticTokensBuilder();
  for (const { span, kind } of words) {
    const { line, character } = documents.rangeOf(span).start;
    builder.push(
      line,
      character,
      span.to - span.from,
      TOKEN_LEGEND.tokenTypes.indexOf(TOKEN_TYPES[kind] ?? 'class'),
      0,
    );
  }
  return builder.build();
}
