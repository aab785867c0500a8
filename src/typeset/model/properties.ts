import type { Deferred, PropertySyntax } from '../../language/syntax/declarations.js';
import { ungroup, type Node } from '../../language/syntax/tree.js';
import { binderBox, freshName, nameBox, namesIn, variableBox } from '../formula/names.js';
import { withoutPatterns } from '../formula/patterns.js';
import { formulaIn, RELATION, type Scope } from '../formula/scope.js';
import { applied, COLON, fenced, row, run, SPACE, word, type Box } from '../math/box.js';
import { SIGNS } from '../math/signs.js';
import type { Part, Reading } from './reading.js';
import { inOrder, type Entry } from './statements.js';

/** Prints properties, which may name one another. */
export class Properties {
  private readonly declared = new Map<string, Deferred<PropertySyntax>>();
  private readonly traced = new Map<string, boolean>();
  private readonly used = new Set<string>();
  readonly scope: Scope;

  constructor(
    private readonly reading: Reading,
    scope: Scope,
  ) {
    this.scope = { ...scope, takesTrace: (name) => this.takesTrace(name) };
    for (const { syntax } of reading.parts) for (const each of syntax.properties) this.declared.set(each.name, each);
    const formulas = reading.parts.flatMap(({ syntax }) => [
      ...syntax.properties.map((each) => each.parse(reading.vocabulary)!.body),
      ...syntax.relations.flatMap((each) => each.parse(reading.vocabulary)!),
    ]);
    for (const formula of formulas)
      for (const name of namesIn([formula], (node) => scope.meanings.of(node) === 'property')) this.used.add(name);
    for (const { syntax } of reading.parts) for (const { name } of syntax.relations) this.used.add(name);
  }

  entriesOf({ syntax }: Part): Entry[] {
    const { vocabulary } = this.reading;
    const properties = syntax.properties.map(({ name, parse }): Entry => {
      const property = parse(vocabulary)!;
      return {
        kind: 'property',
        span: property.span,
        names: [name],
        label: `Property ${name}`,
        print: () => this.propertyBox(name, property),
      };
    });
    const relations = syntax.relations.map(({ name, span, parse }): Entry => {
      const print = (): Box => this.relationBox(name, parse(vocabulary)!);
      return { kind: 'relation', span, names: [], label: `Interlevel relation for ${name}`, print };
    });
    return inOrder([...properties, ...relations]);
  }

  /** The formula, and the name of the checked trace if it mentions that. */
  private printed(
    nodes: readonly Node[],
    bound: readonly string[],
    least?: number,
    scope = this.scope,
  ): { boxes: Box[]; trace?: Box } {
    const taken = new Set([...namesIn(nodes), ...bound]);
    const checked = { name: freshName('γ', taken), isMentioned: false };
    const boxes = nodes.map((node) =>
      formulaIn({ ...scope, checked }, scope.expands ? withoutPatterns(node, taken) : node, least),
    );
    return { boxes, trace: checked.isMentioned ? row(variableBox(checked.name), COLON, word('TRACE')) : undefined };
  }

  private takesTrace(name: string): boolean {
    if (!this.traced.has(name)) {
      const { body } = this.declared.get(name)!.parse(this.reading.vocabulary)!;
      this.traced.set(name, !!this.printed([body], [], undefined, { ...this.scope, conventions: new Set() }).trace);
    }
    return this.traced.get(name)!;
  }

  /** One that others use is defined for a trace. Any other is claimed of every trace, as papers do. */
  private propertyBox(name: string, { binders, body }: PropertySyntax): Box {
    const bound = binders.map((binder) => binder.name);
    const {
      boxes: [formula],
      trace,
    } = this.printed([body], bound);
    if (binders.length > 0 || (trace && this.used.has(name))) {
      const formals = binders.map((binder) => binderBox(binder, this.scope, true));
      return run([applied(nameBox(name), trace ? [trace, ...formals] : formals), row(SIGNS.means, formula)], {
        hangs: true,
      });
    }
    if (!trace) return formula;
    const isQuantified = ['forall', 'exists'].includes(
      ungroup(this.scope.expands ? withoutPatterns(body, new Set()) : body).kind,
    );
    return overTraces(trace, formula, isQuantified);
  }

  private relationBox(name: string, children: readonly Node[]): Box {
    const parent: Node = { kind: 'name', spelling: 'name', name, args: [], span: { ...children[0].span } };
    const { meanings } = this.scope;
    const scope = {
      ...this.scope,
      meanings: {
        asMeant: (node: Node) => meanings.asMeant(node),
        of: (word) => (word === parent ? 'property' : meanings.of(word)),
      } satisfies Scope['meanings'],
    };
    const { boxes, trace } = this.printed([parent, ...children], [], RELATION, scope);
    const premise = run(boxes.slice(1).map((box, i) => (i > 0 ? row(SIGNS.and, box) : box)));
    const formula = run([premise, row(SIGNS.implies, boxes[0])]);
    return trace ? overTraces(trace, formula, false) : formula;
  }
}

function overTraces(trace: Box, formula: Box, isQuantified: boolean): Box {
  const opening = row(SIGNS.forall, trace);
  return isQuantified
    ? row(opening, SPACE, formula)
    : run([opening, fenced(formula, 'square')], { gap: SPACE, hangs: true });
}
