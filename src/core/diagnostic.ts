/** A file's name and text. The name is the one that messages show. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

/** A stretch of a source, as offsets into its text. */
export interface Span {
  readonly source: Source;
  readonly from: number;
  readonly to: number;
}

export interface Diagnostic {
  readonly severity: 'error' | 'warning';
  /** A stable name for the kind of fault, such as `unknown-state`. */
  readonly code: string;
  readonly message: string;
  readonly span?: Span;
  /** The place, for input whose text is not kept, such as a large trace. */
  readonly file?: string;
  readonly line?: number;
  readonly notes?: readonly { readonly message: string; readonly span?: Span }[];
  readonly suggestion?: string;
}

export type DiagnosticDetails = Omit<Diagnostic, 'severity' | 'code' | 'message'>;

export function error(code: string, message: string, details: DiagnosticDetails = {}): Diagnostic {
  return { severity: 'error', code, message, ...details };
}

export function warning(code: string, message: string, details: DiagnosticDetails = {}): Diagnostic {
  return { severity: 'warning', code, message, ...details };
}

/** Bad input, or a model that went wrong. Anything else that is thrown is a fault of ours. */
export class LeadstoError extends Error {
  override readonly name: string = 'LeadstoError';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join('\n\n'));
  }
}

export function fail(code: string, message: string, details: DiagnosticDetails = {}): never {
  throw new LeadstoError([error(code, message, details)]);
}

/** What was thrown, as diagnostics. Even a fault of ours, or a stack that overflows, becomes one. */
export function diagnosticsOf(thrown: unknown): readonly Diagnostic[] {
  if (thrown instanceof LeadstoError) return thrown.diagnostics;
  return [error('internal', thrown instanceof Error ? thrown.message : String(thrown))];
}

/** Line and column, both from 1. */
export function positionOf({ source, from }: Span): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let at = source.text.indexOf('\n'); at >= 0 && at < from; at = source.text.indexOf('\n', at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return { line, column: from - lineStart + 1 };
}

/** `model.leadsto:12` */
export function placeOf(span: Span): string {
  return `${span.source.name}:${positionOf(span).line}`;
}

export function textOf({ source, from, to }: Span): string {
  return source.text.slice(from, to);
}

export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { severity, code, message, span, file, line, notes = [], suggestion } = diagnostic;
  const place = span ? `${placeOf(span)}:${positionOf(span).column}` : [file, line].filter(Boolean).join(':');
  const lines = [`${place && `${place}: `}${severity}: ${message} [${code}]`];
  if (span) lines.push(codeFrame(span));
  for (const note of notes) {
    lines.push(`  note: ${note.span ? `${placeOf(note.span)}: ` : ''}${note.message}`);
    if (note.span) lines.push(codeFrame(note.span));
  }
  if (suggestion) lines.push(`  help: ${suggestion}`);
  return lines.join('\n');
}

const FRAME_WIDTH = 110;

function codeFrame(span: Span): string {
  const { line, column } = positionOf(span);
  const { text } = span.source;
  const lineEnd = text.indexOf('\n', span.from);
  const whole = text.slice(span.from - column + 1, lineEnd < 0 ? text.length : lineEnd).trimEnd();
  const skipped = column > FRAME_WIDTH - 20 ? column - 40 : 0;
  // Control characters would move the terminal's cursor.
  const shown = whole.slice(skipped, skipped + FRAME_WIDTH).replace(/\p{Cc}/gu, ' ');
  const indent = column - 1 - skipped;
  const marks = '^'.repeat(Math.max(1, Math.min(span.to - span.from, shown.length - indent)));
  const gutter = String(line).padStart(5);
  return `${gutter} | ${shown}\n${' '.repeat(gutter.length)} | ${' '.repeat(indent)}${marks}`;
}
