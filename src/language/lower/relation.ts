import type { Span } from '../../core/diagnostic.js';
import type { Property } from '../../model/property.js';
import { present, ungroup, writtenText, type Node } from '../syntax/tree.js';
import { reading, type Namespace } from './context.js';
import { lowerFormula } from './descend.js';
import { propertyName } from './experiment.js';
import { propertyContext, vocabularyOf } from './property.js';

/** The file's properties, each with the children that a `relation` gives it. */
export function lowerRelations(namespace: Namespace): Property[] {
  const { report, properties, files } = namespace;
  const declared = files.flatMap((file) => file.relations);
  report.repeats('relation for', declared);
  const relations = new Map(declared.map((relation) => [propertyName(relation, namespace), relation]));
  const related = new Map<string, Property>();
  const path: string[] = [];

  function withChildren(property: Property, use: Span): Property {
    const { name } = property;
    const relation = relations.get(name);
    if (path.includes(name)) {
      const circle = [...path.slice(path.indexOf(name)), name].join(' > ');
      report.error('relation-cycle', `${name} would follow from itself: ${circle}.`, use);
    } else if (relation && !related.has(name)) {
      path.push(name);
      const children = present((relation.parse(vocabularyOf(namespace)) ?? []).map(childOf));
      path.pop();
      report.repeats('child', children);
      related.set(name, { ...property, children, relationSpan: relation.span });
    }
    return related.get(name) ?? property;
  }

  function childOf(node: Node): Property | undefined {
    const { span } = ungroup(node);
    const formula = reading(propertyContext(namespace), (context) => lowerFormula(node, context));
    const named = formula?.kind === 'named' && formula.args.length === 0 && properties.get(formula.name)?.property;
    if (named) return withChildren(named, span);
    return formula && { name: writtenText(span), span, parameters: [], formula, dialect: 'leadsto' };
  }

  return properties.all().map(({ property }) => withChildren(property, property.span));
}
