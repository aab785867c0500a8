import { posix } from 'node:path';
import { TextDocuments, type Location, type Range } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { Source, Span } from '../../core/diagnostic.js';
import type { EditorFiles } from '../../library/language-service.js';
import { Disk, isModelFile, pathOf } from './disk.js';

const EXTENSIONS: Record<string, string | undefined> = { scream: '.scream', 'leadsto-classic': '.lt' };

/** The editor's open texts over the files on disk, under the names that leadsto gives to files. */
export class Documents implements EditorFiles {
  readonly open = new TextDocuments(TextDocument);
  /** The URIs of the editor's folders. */
  folders: readonly string[] = [];
  private readonly disk = new Disk();
  private readonly byName = new Map<string, TextDocument>();
  private readonly lines = new WeakMap<Source, TextDocument>();
  private listed?: readonly string[];

  constructor() {
    this.open.onDidChangeContent(({ document }) => this.byName.set(this.nameOf(document), document));
    this.open.onDidClose(({ document }) => this.byName.delete(this.nameOf(document)));
  }

  /** A text that was never saved has no extension, and goes by its language. */
  nameOf({ uri, languageId }: TextDocument): string {
    const parsed = URI.parse(uri);
    const path = parsed.scheme === 'file' ? pathOf(parsed) : posix.join(`/${parsed.scheme}:`, parsed.path);
    return this.disk.nameOf(isModelFile(path) ? path : path + (EXTENSIONS[languageId] ?? '.leadsto'));
  }

  /** Editors spell one URI in different ways, and each knows its open texts only by its own. */
  uriOf(name: string): string {
    return this.byName.get(name)?.uri ?? URI.file(this.disk.pathOf(name)).toString();
  }

  rangeOf({ source, from, to }: Span): Range {
    if (!this.lines.has(source)) this.lines.set(source, TextDocument.create('', '', 0, source.text));
    const lines = this.lines.get(source)!;
    return { start: lines.positionAt(from), end: lines.positionAt(to) };
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.source.name), range: this.rangeOf(span) };
  }

  read(name: string): string | undefined {
    return this.byName.get(name)?.getText() ?? this.disk.read(name);
  }

  /** The open texts, the files beside them and one folder up, and those under the editor's folders. */
  list(): string[] {
    if (!this.listed) {
      const pathsOf = (uris: readonly string[]): string[] =>
        uris.filter((uri) => uri.startsWith('file:')).map((uri) => pathOf(URI.parse(uri)));
      const [beside, roots] = [pathsOf(this.open.keys()).map(posix.dirname), pathsOf(this.folders)];
      this.listed = this.disk.search([...beside, ...beside.map(posix.dirname)], roots.length > 0 ? roots : beside);
    }
    return [...new Set([...this.byName.keys(), ...this.listed])];
  }

  /** Files may have come or gone. */
  forgetList(): void {
    this.listed = undefined;
  }

  /** The open texts, by name. */
  texts(): Map<string, string> {
    return new Map([...this.byName].map(([name, document]) => [name, document.getText()]));
  }
}
