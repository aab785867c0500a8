import type { Sort } from '../../model/formula.js';
import type { Report } from '../report.js';
import type { FileSyntax, SortSyntax } from '../syntax/declarations.js';
import { ungroup, type NameNode, type Node } from '../syntax/tree.js';
import { ANY } from './sort-algebra.js';

export class Sorts {
  private readonly declared = new Map<string, SortSyntax[]>();
  private readonly built = new Map<string, Sort>();

  constructor(
    files: readonly FileSyntax[],
    report: Report,
    private readonly sortOf: (members: readonly Node[]) => Sort | undefined,
  ) {
    const all = files.flatMap((file) => file.sorts);
    for (const syntax of [...all.filter(({ adds }) => !adds), ...all.filter(({ adds }) => adds)]) {
      const { name, span, adds } = syntax;
      const earlier = this.declared.get(name);
      if (earlier && !adds)
        report.duplicate(`The sort ${name}`, span, earlier[0].span, `Add to it with: sort ${name} += ...`);
      if (!earlier && adds) report.unknown('sort', name, span, this.names(), 'Declare it with = in place of +=.');
      if (earlier) earlier.push(syntax);
      else this.declared.set(name, [syntax]);
    }
    // Said once here, rather than on each line that the used file turns into.
    for (const { name, span } of files.flatMap((file) => file.uses.flatMap((use) => use.sort ?? []))) {
      if (this.has(name)) continue;
      report.unknown('sort', name, span, this.names());
      report.excused.add(name);
    }
  }

  names(): string[] {
    return [...this.declared.keys()];
  }

  has(name: string): boolean {
    return this.declared.has(name);
  }

  named(name: string): Sort {
    let sort = this.built.get(name);
    if (sort) return sort;
    // Entered before it is filled, since a nested term may refer back to it.
    this.built.set(name, (sort = { name, kind: 'any' }));
    return Object.assign(sort, this.sortOf(this.membersOf(name)) ?? ANY, { name });
  }

  /** With the members of the sorts that it unites written out. */
  private membersOf(name: string): Node[] {
    const names = new Set([name]);
    const members: Node[] = [];
    for (const each of names) {
      for (const member of this.declared.get(each)!.flatMap((syntax) => syntax.members.map(ungroup))) {
        if (isSortName(member) && this.has(member.name)) names.add(member.name);
        else members.push(member);
      }
    }
    return members;
  }
}

export function isSortName(node: Node): node is NameNode & { spelling: 'variable' } {
  return node.kind === 'name' && node.spelling === 'variable' && node.args.length === 0;
}
