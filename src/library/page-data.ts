/** A file that travels in the viewer's page, or that its server sends. */
export interface PageFile<Piece = string> {
  /** With forward slashes, from the folder that all the files share. */
  readonly name: string;
  /** Its bytes in turn, each piece compressed with gzip, in base64. In a page, the position of the element that holds it. */
  readonly pieces: readonly Piece[];
}

export interface PageData<Piece = string> {
  readonly files: readonly PageFile<Piece>[];
  /** What the command had to say about the files. */
  readonly notes: readonly string[];
  /** The page is served, and hears of changes to the files. */
  readonly served?: boolean;
}

/** How many of an experiment's traces a page takes. */
export const USUAL_RUNS = 24;
