import type { Expr, Formula } from '../model/formula.js';
import type { Property } from '../model/property.js';
import { conditionOf, descendants, literalsOf, type Node } from '../model/walk.js';
import { signature } from '../core/term.js';

/** What a property is about, as far as its text tells. */
export interface Outline {
  /** It quantifies over traces, or names one. */
  readonly namesTraces: boolean;
  readonly namesOnlyTrace1: boolean;
  /** It asks a trace to obey rules. */
  readonly hasRules: boolean;
  /** The states that it reads, such as `mood/2`. */
  readonly signatures: readonly string[];
}

const OUTLINES = new WeakMap<Property, Outline>();

export function outlineOf(property: Property): Outline {
  let outline = OUTLINES.get(property);
  if (!outline) OUTLINES.set(property, (outline = outlineOfNodes(nodesIn(property.formula))));
  return outline;
}

function outlineOfNodes(nodes: readonly Node[]): Outline {
  const quantifies = nodes.some(
    (node) => 'variables' in node && node.variables.some(({ sort }) => sort.kind === 'trace'),
  );
  const traces = nodes.flatMap((node) => ('trace' in node && node.trace ? [node.trace] : []));
  // A variable here is a parameter of a named property, so the name is among the arguments.
  const passed = traces.some(({ kind }) => kind === 'variable') ? nodes.flatMap(traceArguments) : [];
  const isFirst = (trace: Expr): boolean =>
    trace.kind === 'variable' || (trace.kind === 'constant' && trace.value === 'trace1');
  const rules = nodes.flatMap((node) => (node.kind === 'obeys' ? node.rules : []));
  const written = rules.flatMap((rule) => literalsOf(rule.consequent));
  return {
    namesTraces: quantifies || traces.length > 0,
    namesOnlyTrace1: !quantifies && [...traces, ...passed].every(isFirst),
    hasRules: rules.length > 0,
    signatures: [...signaturesIn(nodes), ...written.map(({ atom }) => signature(atom.name, atom.args.length))],
  };
}

/** The states that these nodes read themselves. */
export function signaturesIn(nodes: readonly Node[]): string[] {
  return nodes.flatMap((node) =>
    node.kind === 'atom' || node.kind === 'value'
      ? [signature(node.atom.name, node.atom.args.length + Number(node.kind === 'value'))]
      : [],
  );
}

function traceArguments(node: Node): Expr[] {
  return node.kind === 'named' ? node.args.filter((_, i) => node.parameters[i].sort.kind === 'trace') : [];
}

/** With the conditions of the rules that are obeyed. */
function nodesIn(formula: Formula): Node[] {
  const nodes = descendants(formula);
  for (const node of nodes) {
    if (node.kind === 'obeys') for (const rule of node.rules) descendants(conditionOf(rule), nodes);
  }
  return [...nodes];
}
