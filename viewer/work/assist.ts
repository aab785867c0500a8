import { LanguageService, type Source } from '../../src/index.js';
import type { Completions, Hover } from '../../src/library/language-service.js';
import { findNamed } from './workspace.js';

/** A place in one of a project's files, with the texts as they now stand. */
export interface Caret {
  readonly sources: readonly Source[];
  readonly file: string;
  readonly offset: number;
}

let sources: readonly Source[] = [];
const service = new LanguageService({
  read: (name) => findNamed(sources, (source) => source.name, name)?.text,
  list: () => sources.map(({ name }) => name),
});

/** The worker's answers to the editor. */
export const assistance = {
  hover(caret: Caret): Hover | undefined {
    sources = caret.sources;
    return service.hover(caret.file, caret.offset);
  },

  complete(caret: Caret): Completions | undefined {
    sources = caret.sources;
    return service.complete(caret.file, caret.offset);
  },
};

export type Assistance = typeof assistance;
