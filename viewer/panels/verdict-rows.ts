import { groups } from 'd3';
import type { Checked } from '../live/evaluation.js';
import type { Verdict } from '../work/verdicts.js';

export interface Cell {
  readonly verdict: Verdict;
  readonly checked: Checked;
}

/** How one level of a tree's lines looks in a row. */
export type Branch = 'blank' | 'passes' | 'forks' | 'ends';

/** A property's verdicts, at its place in a tree. */
export interface PropertyRow {
  readonly cells: readonly Cell[];
  readonly branches: readonly Branch[];
}

/** The properties in their files' order, each followed by those that its relation derives it from. */
export function propertyRows(all: readonly Cell[]): PropertyRow[] {
  const properties = groups(all, ({ verdict }) => `${verdict.property} ${verdict.text}`).map(([, cells]) => cells);
  const childrenOf = (cells: readonly Cell[]): Cell[][] => {
    const parent = cells.find(({ verdict }) => verdict.tree);
    return (parent?.verdict.tree?.relation?.children ?? []).flatMap(({ property }) =>
      properties.filter((each) =>
        each.some(({ verdict, checked }) => verdict.property === property && checked === parent?.checked),
      ),
    );
  };
  const opened = new Set<readonly Cell[]>();
  // As in the terminal, what lies under a property is given only at its first place.
  const rowsFrom = (cells: readonly Cell[], branches: readonly Branch[]): PropertyRow[] => {
    const children = opened.has(cells) ? [] : childrenOf(cells);
    opened.add(cells);
    const indent = branches.map((branch): Branch => (['forks', 'passes'].includes(branch) ? 'passes' : 'blank'));
    return [
      { cells, branches },
      ...children.flatMap((child, i) => rowsFrom(child, [...indent, i === children.length - 1 ? 'ends' : 'forks'])),
    ];
  };
  const lower = new Set(properties.flatMap(childrenOf));
  return properties.filter((cells) => !lower.has(cells)).flatMap((cells) => rowsFrom(cells, []));
}
