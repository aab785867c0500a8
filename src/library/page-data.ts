import type { Diagnostic } from '../core/diagnostic.js';

/** A file that travels in the viewer's page, or that its server sends. */
export interface PageFile<Piece = string> {
  /** With forward slashes, from the folder that the named files share. */
  readonly name: string;
  /** Its bytes in turn, each piece compressed with gzip, in base64. In a page, the position of the element that holds it. */
  readonly pieces: readonly Piece[];
  /** What the command warned of as it read the file. */
  readonly warnings?: readonly Diagnostic[];
  /** The server would write it, if asked to. */
  readonly canSave?: boolean;
  /** An edit in the page has asked for it, so it is no model or run of its own. */
  readonly isPart?: boolean;
}

export interface PageData<Piece = string> {
  readonly files: readonly PageFile<Piece>[];
  /** What the command had to say about the files. */
  readonly notes: readonly string[];
  /** The page is served, and hears of changes to the files. This name is the same whenever those files are served. */
  readonly served?: string;
}

/** What a served page can ask of its command. */
export interface Requests {
  /** Write `text` to a file that still holds `base`. */
  readonly save: { readonly name: string; readonly base: string; readonly text: string };
  /** Send these files too, which an edit uses. */
  readonly use: { readonly names: readonly string[] };
  /** Keep a tab's unsaved work. An empty text removes it. */
  readonly draft: { readonly id: string; readonly text: string };
}

/** How many of an experiment's traces a page takes. */
export const USUAL_RUNS = 24;
