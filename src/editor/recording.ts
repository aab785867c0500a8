import { LeadstoError } from '../core/diagnostic.js';
import type { Namespace } from '../language/lower/context.js';
import type { Observer } from '../language/load.js';
import { Report, type Role, type WrittenName } from '../language/report.js';
import { BUILTIN_SORTS } from '../language/syntax/keywords.js';
import { ungroup, type Node, type WrittenSpan } from '../language/syntax/tree.js';
import type { Variable } from '../model/formula.js';
import type { Memory } from './memory.js';

export interface Mention {
  readonly meaning: string | Variable;
  readonly written: WrittenName;
  readonly role: Role;
}

/** A rule or a fact that has yet to be resolved. */
export interface Part {
  readonly span: WrittenSpan;
  work?: () => unknown;
}

/** Keeps all that the resolver says of the names in a file and in those that it uses. */
export class Recording extends Report implements Observer {
  readonly report = this;
  readonly mentions: Mention[] = [];
  readonly parts: Part[] = [];
  namespace?: Namespace;
  /** At the last error the resolver gives up, and what lies beyond would go unresolved. */
  protected override readonly mostErrors = 200;
  private hasGivenUp = false;

  constructor(private readonly memory: Memory) {
    super();
  }

  readonly reuse: Observer['reuse'] = (source, foreign, parse) => this.memory.parsingOf(source, foreign, parse, this);

  override mention(meaning: string | Variable, written: WrittenName, role: Role = 'reads'): void {
    this.mentions.push({ meaning, written, role });
  }

  readonly postpone: Observer['postpone'] = (work, span) => void this.parts.push({ span, work });

  resolve(part: Part): void {
    const { work, span } = part;
    part.work = undefined;
    try {
      if (work && !this.hasGivenUp) this.attempt(work, span);
    } catch (thrown) {
      // There are too many errors, and they have been kept.
      if (!(thrown instanceof LeadstoError)) throw thrown;
      this.hasGivenUp = true;
    }
  }

  /** Parameters, functions and properties have told of their own declarations. */
  onDeclared(namespace: Namespace): void {
    this.namespace = namespace;
    for (const { states, sorts, parameters, rules, analyses, settings } of namespace.files) {
      for (const { head, value } of states) {
        this.mention('state', head, 'declares');
        for (const node of [...head.args, value]) this.declareMembers(node);
      }
      for (const sort of sorts) {
        this.mention('sort', sort, 'declares');
        for (const member of sort.members) this.declareMembers(member);
      }
      for (const { domain = [] } of parameters) for (const choice of domain) this.declareMembers(choice);
      for (const { name } of rules) if (name) this.mention('rule', name, 'declares');
      for (const analysis of analyses) this.mention(analysis.kind, analysis, 'declares');
      for (const setting of settings) this.mention('parameter', setting);
    }
  }

  private declareMembers(written: Node | undefined): void {
    const node = written && ungroup(written);
    if (node?.kind !== 'name') return;
    if (node.spelling === 'variable' && node.args.length === 0) return this.mention('sort', node);
    if (node.spelling !== 'name' || node.args.length > 0 || !BUILTIN_SORTS.has(node.name))
      this.mention('term', node, 'declares');
    for (const arg of node.args) this.declareMembers(arg);
  }
}
