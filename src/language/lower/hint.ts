import { VALUE, type Hints, type PanelHint, type PlaneLayer } from '../../core/hints.js';
import { isPatternVariable, WILDCARD, type Pattern } from '../../core/pattern.js';
import { countedOrNo } from '../../core/text.js';
import type { Expr } from '../../model/formula.js';
import type { HintSyntax, LayerSyntax } from '../syntax/declarations.js';
import { present, ungroup, type Node } from '../syntax/tree.js';
import { lowerAtom, stateOf } from './atom.js';
import { constantContext, reading, type Context, type Namespace } from './context.js';
import { lowerExpression } from './descend.js';

interface Needs {
  readonly value?: boolean;
  /** The least number of variables. */
  readonly variables?: number;
}

/** An atom with variables. A state's value is `last`, unless it is given, as in `task(_) = none`. */
export function lowerPattern(
  written: Node,
  namespace: Namespace,
  last: Pattern,
  needs: Needs = {},
): Pattern | undefined {
  const whole = ungroup(written);
  const [node, value] = whole.kind === 'compare' && whole.operators.join() === '=' ? whole.operands : [whole];
  return reading({ ...constantContext(namespace), temporal: namespace.undeclared }, (base) => {
    const context: Context = { ...base, free: new Map(), wildcards: [] };
    const refuse = (message: string, span = node.span): undefined => void base.pass.error('bad-pattern', message, span);
    if (node.kind !== 'name') return refuse('Expected a state, such as mood(_).');
    const state = stateOf(node, context, needs.value || value !== undefined);
    if (!state) return undefined;
    const patternOf = (written: Expr): Pattern => {
      const expr = namespace.assumptions.pin(written);
      if (expr.kind === 'constant') return expr.value;
      if (expr.kind === 'compound') return { name: expr.name, args: expr.args.map(patternOf) };
      if (expr.kind === 'variable') return context.free!.has(expr.name) ? { variable: expr.name } : WILDCARD;
      return refuse('A pattern holds only names, numbers and variables.', expr.span) ?? WILDCARD;
    };
    const args = lowerAtom(node, state, context).args.map(patternOf);
    if (args.flatMap(holesOf).length < (needs.variables ?? 0))
      refuse(`This needs ${countedOrNo(needs.variables!, 'variable')}.`);
    const marked = context.free!.has(VALUE.variable);
    if (needs.value && !state.value && !marked) {
      base.pass.error(
        'bad-pattern',
        `The state ${node.name} has no value to draw.`,
        node.span,
        `Mark the argument to draw with ${VALUE.variable}.`,
      );
    }
    if (value && (needs.value || !state.value)) {
      return refuse(
        needs.value ? 'This draws every value, so it takes none.' : `The state ${node.name} has no value.`,
        value.span,
      );
    }
    if (value) args.push(patternOf(lowerExpression(value, context, { sort: state.value!, as: 'place' }).expr));
    else if (state.value && !(marked && namespace.undeclared)) args.push(marked ? WILDCARD : last);
    return args.length === 0 ? node.name : { name: node.name, args };
  });
}

function holesOf(pattern: Pattern): Pattern[] {
  return typeof pattern !== 'object' ? [] : isPatternVariable(pattern) ? [pattern] : pattern.args.flatMap(holesOf);
}

function lowerPatterns(nodes: readonly Node[], namespace: Namespace, needs?: Needs): Pattern[] {
  return present(nodes.map((node) => lowerPattern(node, namespace, VALUE, needs)));
}

/** Panels and hidden atoms add up over the files. Of titles and orders, the last counts. */
export function lowerHints(namespace: Namespace): Hints {
  const hints: { title?: string; order?: Hints['order']; hidden?: Pattern[]; panels?: PanelHint[] } = {};
  for (const hint of namespace.files.flatMap((file) => file.hints)) {
    if (hint.kind === 'title') hints.title = hint.title;
    else if (hint.kind === 'order') hints.order = hint.order;
    else if (hint.kind === 'hide') hints.hidden = [...(hints.hidden ?? []), ...lowerPatterns(hint.patterns, namespace)];
    else (hints.panels ??= []).push(lowerPanel(hint, namespace));
  }
  return hints;
}

function lowerPanel(hint: HintSyntax & { kind: PanelHint['kind'] }, namespace: Namespace): PanelHint {
  if (hint.kind === 'plane') return { ...hint, layers: hint.layers.map((layer) => lowerLayer(layer, namespace)) };
  if (hint.kind !== 'graph')
    return { ...hint, patterns: lowerPatterns(hint.patterns, namespace, { value: hint.kind === 'curves' }) };
  const [[nodes], [edges]] = [hint.nodes, hint.edges].map((node, i) =>
    lowerPatterns([node], namespace, { variables: i + 1 }),
  );
  return { ...hint, nodes, edges };
}

const SHAPES = {
  path: ['x(A)', 'y(A)'],
  marker: ['x(A)', 'y(A)'],
  circle: ['x(A)', 'y(A)', 'radius(A)'],
  cells: ['gas(X, Y)'],
};

function lowerLayer({ kind, label, patterns, showing, span }: LayerSyntax, namespace: Namespace): PlaneLayer {
  const shape = SHAPES[kind];
  if (patterns.length !== shape.length) {
    const message = `${kind} takes ${countedOrNo(shape.length, 'state')}, but here it has ${patterns.length}.`;
    namespace.report.error('bad-pattern', message, span, `As in: ${kind} ${shape.join(', ')}`);
  }
  return {
    kind,
    label,
    patterns: lowerPatterns(patterns, namespace, kind === 'cells' ? { variables: 2 } : { value: true }),
    showing: showing && lowerPatterns(showing, namespace),
  };
}
