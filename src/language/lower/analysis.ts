import type { Analysis, AnalysisItem, AnalysisLine } from '../../model/analysis.js';
import type { AnalysisItemSyntax, AnalysisLineSyntax } from '../syntax/declarations.js';
import { present } from '../syntax/tree.js';
import { numberOf } from './constant.js';
import type { Namespace } from './context.js';
import { parameterOf } from './design.js';
import { lowerExperiment, propertyName, wholeNumber } from './experiment.js';
import { vocabularyOf } from './property.js';

export function lowerAnalyses(namespace: Namespace): Analysis[] {
  // The file's own come first.
  const declared = namespace.files.toReversed().flatMap((file) => file.analyses);
  for (const kind of new Set(declared.map(({ kind }) => kind))) {
    namespace.report.repeats(
      kind,
      declared.filter((each) => each.kind === kind),
    );
  }
  return declared.flatMap((deferred) => {
    const all = deferred.parse(vocabularyOf(namespace));
    if (!all) return [];
    const lines: Partial<Record<AnalysisLine, AnalysisItem[]>> = {};
    for (const own of all.filter((line) => line.kind === 'analysis')) {
      const items = (lines[own.line] ??= []);
      for (const item of own.items) {
        const earlier = items.find(({ name }) => name === item.name)?.span;
        if (earlier) namespace.report.duplicate(`${own.line} ${item.name}`.trim(), item.span, earlier);
        items.push(lowerItem(item, own, namespace));
      }
    }
    const shared = all.filter((line) => line.kind !== 'analysis');
    return [{ ...lowerExperiment(deferred, shared, namespace), kind: deferred.kind, lines }];
  });
}

function lowerItem(
  { values, ...item }: AnalysisItemSyntax,
  { form }: AnalysisLineSyntax,
  namespace: Namespace,
): AnalysisItem {
  if (form === 'parameter' || form === 'range') parameterOf(item, namespace);
  if (form === 'property') propertyName(item, namespace);
  if (form.endsWith('range') && values.length > 0 && values[0].kind !== 'range') {
    namespace.report.error('bad-design', 'This must be a range.', values[0].span, `As in: ${item.name} in 0 to 1`);
  }
  const numbers = values
    .flatMap((node) => (node.kind === 'range' ? node.operands : [node]))
    .map((node) => (form === 'count' ? wholeNumber(node, 1, namespace) : numberOf(node, namespace)));
  return { ...item, numbers: present(numbers) };
}
