import type { Span } from '../core/diagnostic.js';
import { extentOf, labelOf, oneLine } from './describe.js';
import type { Names } from './names.js';
import { addTo, type Occurrence } from './occurrence.js';

export interface OutlineItem {
  readonly name: string;
  /** What it declares, such as `state` or `rule`, or else its keyword, such as `given`. */
  readonly kind: string;
  /** What follows the name, for a state, a parameter or a function. */
  readonly detail?: string;
  readonly span: Span;
  readonly nameSpan: Span;
  readonly children: readonly OutlineItem[];
}

const INNER_KINDS = new Set(['term', 'variant', 'measure']);

export function outline(names: Names, file: string): OutlineItem[] {
  const layout = names.layoutOf(file);
  const byDeclaration = new Map<unknown, Occurrence[]>();
  for (const each of names.declared) addTo(byDeclaration, each.place?.declaration, each);
  return (layout?.declarations ?? []).flatMap((declaration): OutlineItem[] => {
    const { keyword, first, span } = declaration;
    const declared = byDeclaration.get(declaration) ?? [];
    const inner = declared.filter(({ kind }) => INNER_KINDS.has(kind));
    const main = declared.filter(({ kind }) => !INNER_KINDS.has(kind));
    if (main.length === 0) {
      const name = labelOf({ layout: layout!, index: first, declaration });
      return name ? [{ name, kind: keyword, span, nameSpan: layout!.span(first), children: [] }] : [];
    }
    return main.map((each) => {
      const whole = main.length > 1 ? extentOf(each, names) : span;
      const isPart = each.name === '|';
      const hasDetail = !isPart && ['state', 'parameter', 'function'].includes(each.kind);
      const members = keyword === 'state' ? [] : inner.filter((child) => contains(whole, child.span));
      return {
        ...itemOf(each, whole),
        ...(isPart && { name: oneLine(extentOf(each, names)) }),
        ...(hasDetail && { detail: oneLine({ ...whole, from: each.span.to }, 60) }),
        children: members.map((child) => itemOf(child, child.kind === 'term' ? child.span : extentOf(child, names))),
      };
    });
  });
}

function itemOf({ name, kind, span: nameSpan }: Occurrence, span: Span): OutlineItem {
  return { name: name.trim() || "''", kind, span, nameSpan, children: [] };
}

function contains(outer: Span, inner: Span): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}
