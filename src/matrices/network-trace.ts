import { argsOf, formatTerm, nameOf, type Atom } from '../core/term.js';
import { groupHistories, type History } from '../trace/histories.js';
import type { Trace } from '../trace/trace.js';

/** The histories of a state of the networks library, which has a prefix where the model declares its name too. */
export function networkHistories(trace: Trace, name: string, arity: number, hasValues = true): History[] {
  const table = trace.table(`networks.${name}`, arity) ?? trace.table(name, arity);
  return table ? groupHistories(trace, table, hasValues) : [];
}

/** Gives the aggregated impact on the node of an atom such as `level(x1)`, at a time. */
export function aggregatedImpacts(trace: Trace): (level: Atom, time: number) => number | undefined {
  const histories = ['aggregated', 'mixed'].flatMap((name) => networkHistories(trace, name, 2));
  const byNode = new Map(histories.map((history) => [formatTerm(argsOf(history.key)[0]), history]));
  return (level, time) => {
    const [node, ...others] = argsOf(level);
    const history =
      nameOf(level) === 'level' && node !== undefined && others.length === 0 && byNode.get(formatTerm(node));
    if (!history) return undefined;
    const { table, rows } = history;
    let [low, high] = [0, rows.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (table.end[rows[middle]] <= time) low = middle + 1;
      else high = middle;
    }
    return table.start[rows[low]] <= time && time < table.end[rows[low]] ? table.args[1][rows[low]] : undefined;
  };
}
