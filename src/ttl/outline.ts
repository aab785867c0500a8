import type { Expr, Formula } from '../model/formula.js';
import type { Property } from '../model/property.js';
import { childrenOf, literalsOf, type Node } from '../model/walk.js';
import { signature } from '../core/term.js';
import type { Rule } from '../model/model.js';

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
  if (!outline) OUTLINES.set(property, (outline = outlineOfNodes([...nodesIn(property.formula, new Set())])));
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
  const atoms = [
    ...nodes.filter((node) => node.kind === 'atom'),
    ...rules.flatMap((rule) => literalsOf(rule.consequent)),
  ];
  const values = nodes.filter((node) => node.kind === 'value');
  return {
    namesTraces: quantifies || traces.length > 0,
    namesOnlyTrace1: !quantifies && [...traces, ...passed].every(isFirst),
    hasRules: rules.length > 0,
    signatures: [
      ...atoms.map(({ atom }) => signature(atom.name, atom.args.length)),
      ...values.map(({ atom }) => signature(atom.name, atom.args.length + 1)),
    ],
  };
}

function traceArguments(node: Node): Expr[] {
  return node.kind === 'named' ? node.args.filter((_, i) => node.parameters[i].sort.kind === 'trace') : [];
}

function nodesIn(node: Node, found: Set<Node>): Set<Node> {
  if (found.has(node)) return found;
  found.add(node);
  for (const child of [...childrenOf(node), ...temporalChildrenOf(node)]) nodesIn(child, found);
  return found;
}

/** Every field of a temporal node that holds a formula or an expression. */
function temporalChildrenOf(node: Node): Node[] {
  if (node.kind === 'obeys') return node.rules.flatMap(conditionsOf);
  if (node.kind === 'constant' || node.kind === 'parameter' || childrenOf(node).length > 0) return [];
  const fields: unknown[] = [
    ...Object.values(node),
    ...(node.kind === 'pattern' ? Object.values(node.pattern) : []),
  ].flat();
  return fields.filter((field): field is Node => typeof field === 'object' && field !== null && 'kind' in field);
}

function conditionsOf({ antecedent, timing }: Rule): Formula[] {
  return timing.kind === 'sampled' ? [antecedent, timing.trigger] : [antecedent];
}
