import type { Span } from '../../core/diagnostic.js';
import { formatName, signature } from '../../core/term.js';
import type { Sort } from '../../model/formula.js';
import type { Report } from '../report.js';
import type { FileSyntax, StateSyntax } from '../syntax/declarations.js';
import { BUILTIN_SORTS } from '../syntax/keywords.js';
import { writtenText, type Node } from '../syntax/tree.js';
import { ANY, unite } from './sort-algebra.js';

export interface State {
  readonly name: string;
  readonly span?: Span;
  readonly args: readonly Sort[];
  readonly value?: Sort;
  readonly open: boolean;
  readonly persistent: boolean;
  readonly input?: boolean;
}

/** States go by their name and the arguments that are written, which leave out the value. */
export class States {
  readonly declared = new Map<string, StateSyntax[]>();
  private readonly built = new Map<string, State>();

  constructor(
    files: readonly FileSyntax[],
    report: Report,
    private readonly sortOf: (node: Node) => Sort | undefined,
  ) {
    const inTraces = new Map<string, StateSyntax>();
    for (const syntax of files.flatMap((file) => file.states)) {
      const { name, args } = syntax.head;
      const [key, traceKey] = [signature(name, args.length), signature(name, args.length + (syntax.value ? 1 : 0))];
      const first = this.declared.get(key)?.[0] ?? inTraces.get(traceKey);
      if (!first) {
        this.declared.set(key, [syntax]);
        inTraces.set(traceKey, syntax);
      } else if (name === '|' && kindOf(first) === kindOf(syntax)) {
        this.declared.get(key)!.push(syntax);
      } else {
        const why = this.declared.has(key) ? undefined : 'In a trace, the value of a state is its last argument.';
        report.duplicate(`The state ${formatName(name)}`, syntax.span, first.span, why);
      }
    }
  }

  syntaxOf(name: string, arity: number): StateSyntax | undefined {
    return this.declared.get(signature(name, arity))?.[0];
  }

  find(name: string, arity: number): State | undefined {
    const key = signature(name, arity);
    let state = this.built.get(key);
    if (!state && this.declared.has(key)) this.built.set(key, (state = this.build(this.declared.get(key)!)));
    return state;
  }

  all(): State[] {
    return [...this.declared.values()].map(([{ head }]) => this.find(head.name, head.args.length)!);
  }

  names(): string[] {
    return [...this.declared.values()].map(([{ head }]) => head.name);
  }

  /** How the states of this name are declared. */
  spellings(name: string): string[] {
    return [...this.declared.values()]
      .filter(([{ head }]) => head.name === name)
      .map(([{ span }]) => writtenText(span));
  }

  /** Only `part|atom` has several declarations, one for each part. */
  private build(declarations: readonly StateSyntax[]): State {
    const sortOf = (pick: (syntax: StateSyntax) => StateSyntax['value']): Sort =>
      unite(declarations.map((syntax) => this.sortOf(pick(syntax)!) ?? ANY));
    const [{ head, span, value, open, persistent, input }] = declarations;
    const args = head.args.map((_, i) => sortOf((syntax) => sortAt(syntax, i)));
    return { name: head.name, span, args, value: value && sortOf((syntax) => syntax.value), open, persistent, input };
  }
}

/** In `state world|rains`, a plain name stands for itself. */
function sortAt({ head }: StateSyntax, position: number): Node {
  const node = head.args[position];
  const isName = head.name === '|' && node.kind === 'name' && node.spelling === 'name' && !BUILTIN_SORTS.has(node.name);
  return isName ? { ...node, spelling: 'quoted' } : node;
}

function kindOf({ value, open, persistent }: StateSyntax): string {
  return [value !== undefined, open, persistent].join();
}

/** In a file of properties that declares no states, a state is whatever is written. */
export function undeclaredState(name: string, arity: number, valued: boolean): State {
  return { name, args: Array<Sort>(arity).fill(ANY), value: valued ? ANY : undefined, open: true, persistent: false };
}
