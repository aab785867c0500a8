import { LeadstoError } from '../core/diagnostic.js';
import { joinPath } from '../core/paths.js';
import { STANDARD_PREFIX } from '../language/files.js';
import { tokenize } from '../language/syntax/lexer.js';
import { Analysis, isLeadsto } from './analysis.js';
import { keep, Memory } from './memory.js';
import { addTo, placeKey, type Occurrence } from './occurrence.js';

/** The files that an editor has. A name is a path with forward slashes, as in the `read` of `load`. */
export interface EditorFiles {
  /** A file's text as it now stands, saved or not, or nothing if there is no such file. */
  read(name: string): string | undefined;
  /** The names of the model files, among which those that use a file are looked for. */
  list?(): Iterable<string>;
}

const MOST_ANALYSES = 24;
/** Each costs a loading at every change. */
const MOST_CONTEXTS = 4;
const USED_FILE = /\.(leadsto|scream|m)\b/i;

/** Which file uses which, and their analyses. Each is kept for as long as its texts stay the same. */
export class Project {
  readonly memory = new Memory();
  private readonly analyses = new Map<string, Analysis>();
  private readonly uses = new Map<string, { text: string; used: readonly string[] }>();

  constructor(readonly files: EditorFiles) {}

  /** Takes a file that cannot be read for one that is not there. Loading says what is wrong with it. */
  readonly textOf = (name: string): string | undefined => {
    try {
      return this.files.read(name);
    } catch (thrown) {
      if (thrown instanceof LeadstoError) return undefined;
      throw thrown;
    }
  };

  analysisOf(root: string): Analysis {
    const kept = this.analyses.get(root);
    const read = (name: string): string | undefined => this.files.read(name);
    const analysis = kept?.isCurrent(this.textOf) ? kept : new Analysis(root, read, this.memory);
    return keep(this.analyses, root, analysis, MOST_ANALYSES);
  }

  /**
   * The wholes that a file is part of. A file and all that it uses share their names, so a part may rely on what its
   * users declare, and only a whole shows what produces and reads a state. There is always at least one.
   */
  *contextsOf(file: string): Generator<Analysis> {
    let count = 0;
    for (const root of file.startsWith(STANDARD_PREFIX) ? [] : this.rootsOver([file]).slice(0, MOST_CONTEXTS)) {
      const analysis = this.analysisOf(root);
      if (root === file || analysis.isIncomplete || !analysis.includes(file)) continue;
      count++;
      yield analysis;
    }
    if (count === 0) yield this.analysisOf(file);
  }

  contextOf(file: string): Analysis {
    return this.contextsOf(file).next().value!;
  }

  /** Every occurrence of what a name means, in every whole that shares one of them. */
  everywhere(start: Occurrence, context: Analysis): { occurrences: Occurrence[]; analyses: Analysis[] } {
    const found = new Map(context.names.of(start).map((each) => [placeKey(each.span), each]));
    const analyses = new Map([[context.root, context]]);
    for (let known = 0; start.kind !== 'variable' && found.size > known;) {
      known = found.size;
      for (const root of this.rootsOver([...found.values()].map(({ span }) => span.source.name))) {
        const analysis = analyses.get(root) ?? this.analysisOf(root);
        const same = analysis.names.of(start);
        if (!same.some(({ span }) => found.has(placeKey(span)))) continue;
        analyses.set(root, analysis);
        for (const each of same) if (!found.has(placeKey(each.span))) found.set(placeKey(each.span), each);
      }
    }
    return { occurrences: [...found.values()], analyses: [...analyses.values()] };
  }

  /** The files that nothing uses, among these and all that use them. */
  private rootsOver(files: readonly string[]): string[] {
    const users = new Map<string, string[]>();
    for (const name of this.files.list?.() ?? []) for (const used of this.usedBy(name)) addTo(users, used, name);
    const reached = new Set(files);
    for (const name of reached) for (const user of users.get(name) ?? []) reached.add(user);
    return [...reached].filter((name) => !users.has(name) && !name.startsWith(STANDARD_PREFIX)).sort();
  }

  /** Only the lines that may name a file are read, since the list can be long and its files large. */
  private usedBy(name: string): readonly string[] {
    const text = this.textOf(name) ?? '';
    if (this.uses.get(name)?.text === text) return this.uses.get(name)!.used;
    const used = text.split(/[\r\n]/).flatMap((line) => {
      const isUse = isLeadsto(name) && /^\s*use\s/.test(line);
      return (isUse || USED_FILE.test(line) ? tokenize(line) : []).flatMap(({ kind, text: word }, i) => {
        if (kind === 'name') return isUse && i > 0 ? STANDARD_PREFIX + word : [];
        return (kind === 'string' || kind === 'quoted') && USED_FILE.test(word) ? joinPath(name, word) : [];
      });
    });
    this.uses.set(name, { text, used });
    return used;
  }
}
