import { equalTerms } from '../core/term.js';
import type { Experiment } from '../model/experiment.js';
import type { Model, Rule } from '../model/model.js';
import type { Property } from '../model/property.js';
import type { Specification } from '../model/specification.js';
import { childrenOf, mapChildren, type Change, type Node } from '../model/walk.js';
import { mapRule, valuePutter } from '../model/with-values.js';

type Reading = Pick<Specification, 'properties' | 'experiments' | 'analyses'>;

/**
 * The properties and measures of a file. They hold the values of parameters, for traces that record none, and the
 * rules that they obey. One that a setting does not touch stays the same object, and so stays compiled.
 */
export class Readers {
  /** The nodes that hold something of the setting, and those around them. */
  private readonly touched = new Map<Node, boolean>();

  constructor(private readonly file: Reading) {}

  of(model: Model): Reading {
    const { properties, experiments, analyses } = this.file;
    const change = this.changeFor(model);
    const withMeasures = <Design extends Experiment>(design: Design): Design => ({
      ...design,
      measures: design.measures.map((measure) => {
        const value = change(measure.value);
        return value === measure.value ? measure : { ...measure, value };
      }),
    });
    const parents = new Map<Property, Property>();
    const changed = (property: Property): Property => {
      const formula = change(property.formula);
      if (!property.children) return formula === property.formula ? property : { ...property, formula };
      const children = parents.get(property)?.children ?? property.children.map(changed);
      const isSame = formula === property.formula && children.every((child, i) => child === property.children?.[i]);
      if (!parents.has(property)) parents.set(property, isSame ? property : { ...property, formula, children });
      return parents.get(property)!;
    };
    return {
      properties: properties.map(changed),
      experiments: experiments.map(withMeasures),
      analyses: analyses?.map(withMeasures),
    };
  }

  private changeFor(model: Model): Change {
    const changed = new Map<Node, Node>();
    const change = (node: Node): Node => {
      if (!this.isTouched(node)) return node;
      if (!changed.has(node)) changed.set(node, update(mapChildren(node, change as Change), model, change as Change));
      return changed.get(node)!;
    };
    return change as Change;
  }

  private isTouched(node: Node): boolean {
    if (!this.touched.has(node))
      this.touched.set(
        node,
        node.kind === 'obeys' || node.kind === 'parameter' || childrenOf(node).some((child) => this.isTouched(child)),
      );
    return this.touched.get(node)!;
  }
}

function update(node: Node, model: Model, change: Change): Node {
  if (node.kind === 'obeys') {
    let rules: readonly Rule[] | undefined;
    return {
      ...node,
      model,
      // Most settings are only run, and never checked against their rules.
      get rules() {
        const putValues = valuePutter(model.parameters);
        return (rules ??= node.rules.map((rule) => mapRule(mapRule(rule, putValues), change)));
      },
    };
  }
  if (node.kind !== 'parameter' || node.fallback === undefined) return node;
  const fallback = model.parameters[node.name];
  return equalTerms(fallback, node.fallback) ? node : { ...node, fallback };
}
