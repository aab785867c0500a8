/** A file that travels in the viewer's page, or that its server sends. */
export interface PageFile {
  /** With forward slashes, from the folder that all the files share. */
  readonly name: string;
  /** Compressed with gzip, in base64. */
  readonly content: string;
}

export interface PageData {
  readonly files: readonly PageFile[];
  /** What the command had to say about the files. */
  readonly notes: readonly string[];
  /** The page is served, and hears of changes to the files. */
  readonly served?: boolean;
}

/** How many of an experiment's traces a page takes. */
export const USUAL_RUNS = 24;
