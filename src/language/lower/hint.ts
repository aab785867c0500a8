import { VALUE, type ControlHint, type Hints, type PanelHint, type PlaneLayer } from '../../core/hints.js';
import { isPatternVariable, WILDCARD, type Pattern } from '../../core/pattern.js';
import { countedOrNo } from '../../core/text.js';
import type { Expr } from '../../model/formula.js';
import type { ControlSyntax, HintSyntax, LayerSyntax } from '../syntax/declarations.js';
import { present, ungroup, type Node } from '../syntax/tree.js';
import { lowerAtom, stateOf } from './atom.js';
import { constantContext, reading, type Context, type Namespace } from './context.js';
import { lowerExpression } from './descend.js';

interface Needs {
  readonly value?: boolean;
  /** The state has to be an input state. */
  readonly input?: boolean;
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
    if (needs.input && !state.input)
      return refuse(`A control sets an input state, and ${node.name} is not declared as one.`);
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

/** Panels, controls and hidden atoms add up over the files. Of titles, orders and levels, the last counts. */
export function lowerHints(namespace: Namespace): Hints {
  const hints: {
    title?: string;
    order?: Hints['order'];
    hidden?: Pattern[];
    panels?: PanelHint[];
    controls?: ControlHint[];
  } = {};
  let levels: Pattern | undefined;
  for (const hint of namespace.files.flatMap((file) => file.hints)) {
    if (hint.kind === 'title') hints.title = hint.title;
    else if (hint.kind === 'order') hints.order = hint.order;
    else if (hint.kind === 'levels') [levels] = lowerPatterns([hint.pattern], namespace, { variables: 2 });
    else if (hint.kind === 'hide') hints.hidden = [...(hints.hidden ?? []), ...lowerPatterns(hint.patterns, namespace)];
    else if (hint.kind === 'controls')
      for (const control of hint.controls)
        (hints.controls ??= []).push(lowerControl(control, namespace, hints.controls));
    else (hints.panels ??= []).push(lowerPanel(hint, namespace));
  }
  if (levels && hints.panels)
    hints.panels = hints.panels.map((panel) => (panel.kind === 'graph' ? { ...panel, levels } : panel));
  return hints;
}

/** A key other than a character. Space and the full stop are the viewer's own. */
const NAMED_KEYS = ['left', 'right', 'up', 'down', 'enter'];

function lowerControl(
  { kind, label, key, patterns: nodes }: ControlSyntax,
  namespace: Namespace,
  earlier: readonly ControlHint[],
): ControlHint {
  const { report } = namespace;
  const name = key?.name.toLowerCase();
  if (name !== undefined && !NAMED_KEYS.includes(name) && !/^[^\s.]$/u.test(name))
    report.error(
      'bad-key',
      `There is no key "${key?.name}" to give to a control.`,
      key?.span,
      `Name a letter, a digit, or one of ${NAMED_KEYS.join(', ')}.`,
    );
  const rival = earlier.find((control) => name !== undefined && control.key === name);
  if (rival) report.error('bad-key', `This key already works "${rival.label}".`, key?.span);
  const patterns = nodes.flatMap((node) => {
    const pattern = lowerPattern(node, namespace, WILDCARD, { input: true });
    if (pattern !== undefined && holesOf(pattern).includes(WILDCARD))
      report.error(
        'bad-pattern',
        'A control says all of what it sets.',
        node.span,
        'Give each argument and the value, or a variable for the player to choose.',
      );
    return pattern ?? [];
  });
  const isPlace = (hole: Pattern): boolean => isPatternVariable(hole) && ['X', 'Y'].includes(hole.variable);
  if (kind === 'click' && patterns.length === nodes.length && !patterns.flatMap(holesOf).some(isPlace))
    report.error('bad-pattern', 'A click gives a place, and this uses neither X nor Y.', nodes[0].span);
  return { kind, label, key: name, patterns };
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
