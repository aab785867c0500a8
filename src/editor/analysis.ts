import { diagnosticsOf, type Diagnostic, type Source, type Span } from '../core/diagnostic.js';
import { extensionOf } from '../core/paths.js';
import { STANDARD_PREFIX } from '../language/files.js';
import type { Namespace } from '../language/lower/context.js';
import { loadSpecification } from '../load/specification.js';
import { modelAround } from '../load/part.js';
import type { Specification } from '../model/specification.js';
import type { Memory } from './memory.js';
import { Names } from './names.js';
import { Recording } from './recording.js';

export function isLeadsto(name: string): boolean {
  return name.startsWith(STANDARD_PREFIX) || extensionOf(name) === '.leadsto';
}

/** The least model that loads a file which cannot stand alone, if the file is one. */
export function wrapperOf(name: string): Source | undefined {
  if (name.startsWith(STANDARD_PREFIX))
    return { name: 'lint.leadsto', text: `use ${name.slice(STANDARD_PREFIX.length)}` };
  return extensionOf(name) === '.scream' ? modelAround(name) : undefined;
}

/** A file with all that it uses, as the texts now stand. Errors do not stop it. */
export class Analysis {
  /** Each file that was asked for, with its text if it had one. */
  private readonly texts = new Map<string, string | undefined>();
  private readonly recording: Recording;
  private readonly first: Loading;
  private found?: Names;
  private whole?: Loading;

  constructor(
    readonly root: string,
    private readonly read: (name: string) => string | undefined,
    private readonly memory: Memory,
  ) {
    this.recording = new Recording(memory);
    this.first = this.load(this.recording);
  }

  private load(observer?: Recording): Loading {
    const read = (name: string): string | undefined => {
      // A file that cannot be read throws, and stays noted as one without a text.
      if (this.texts.get(name) === undefined) this.texts.set(name, undefined).set(name, this.read(name));
      return this.texts.get(name);
    };
    try {
      const source = wrapperOf(this.root) ?? { name: this.root, text: read(this.root) ?? '' };
      return { specification: loadSpecification(source, { read }, observer), errors: [] };
    } catch (thrown) {
      return { errors: diagnosticsOf(thrown) };
    }
  }

  /** The loading that a run would make, with every rule and fact resolved. */
  get loading(): Loading {
    return (this.whole ??= this.recording.parts.length > 0 ? this.load() : this.first);
  }

  /** The number of rules and facts. */
  get size(): number {
    return this.recording.parts.length;
  }

  get namespace(): Namespace | undefined {
    return this.recording.namespace;
  }

  /** A used file is missing, so that unknown names go unreported. */
  get isIncomplete(): boolean {
    return this.recording.incomplete;
  }

  get names(): Names {
    if (this.found) return this.found;
    const sources = this.recording.sources.filter(({ name }) => isLeadsto(name) && this.includes(name));
    return (this.found = new Names(
      sources.map((source) => this.memory.layoutOf(source)),
      this.recording,
    ));
  }

  /** Resolves the rules and facts that pass a test, and gives the errors and warnings of all that is resolved. */
  diagnostics(isWanted: (span: Span) => boolean = () => false): Diagnostic[] {
    const { recording, first } = this;
    for (const part of recording.parts) if (isWanted(part.span)) recording.resolve(part);
    try {
      recording.throwIfAny();
      return [...first.errors, ...recording.warnings];
    } catch (thrown) {
      return [...diagnosticsOf(thrown), ...recording.warnings];
    }
  }

  includes(name: string): boolean {
    return this.texts.get(name) !== undefined;
  }

  isCurrent(read: (name: string) => string | undefined): boolean {
    return [...this.texts].every(([name, text]) => read(name) === text);
  }
}

interface Loading {
  /** Nothing, if there are errors. */
  readonly specification?: Specification;
  readonly errors: readonly Diagnostic[];
}
