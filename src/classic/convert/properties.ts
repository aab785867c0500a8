import { fail, LeadstoError, type Source } from '../../core/diagnostic.js';
import type { Limits } from '../../core/limits.js';
import { formatName, formatTerm } from '../../core/term.js';
import type { Formula } from '../../model/formula.js';
import type { Specification } from '../../model/specification.js';
import type { Node } from '../../model/walk.js';
import { gatherDefinitions } from '../load-properties.js';
import { defineConstants } from '../lower/constants.js';
import type { Definition } from '../lower/definitions.js';
import { MODEL_STATEMENTS } from '../lower/outline.js';
import { PropertyLowering } from '../lower/properties.js';
import { attempt, Constants, valueOf } from './constants.js';
import { Conversion, readOriginal } from './conversion.js';
import { Cuts } from './cuts.js';
import type { Document } from './document.js';
import { RealTime } from './pieces.js';
import { PropertyPrinter } from './property-printer.js';
import { inline, mapBesidesBody, Namer, childrenBesidesBody, type Named } from './rewrite.js';

const HELPERS =
  'The interval_ properties spell out the classic intervals: time is cut where an atom of a property changes.';
const SPANS =
  'Here and below, a time that is used on several traces ranges over the span that they share. Classic intervals cover all of their spans.';

/** `loaded` is the file as it loads, with the faults of its unfinished properties. */
export function convertProperties(source: Source, loaded: Specification, limits: Limits): Document {
  const original = readOriginal(source, limits, ['denotes']);
  const { file, outline, unreadable, document } = original;
  const definitions = gatherDefinitions(file, outline, unreadable);
  defineConstants(file, outline.constants, {});
  file.folds = false;
  const lowering = new PropertyLowering(file, outline.sorts, definitions);
  const constants = new Constants(lowering.vocabulary, loaded.parameters);
  const printer = new PropertyPrinter(
    constants,
    outline.sorts.map(({ head }) => head.name),
  );
  const conversion = new Conversion(original, lowering.vocabulary, constants, printer);
  const faults = new Map(loaded.properties.map(({ span, errors }) => [span.from, errors]));
  const checked = new Set<string>();
  const parts = definitions.all.filter(({ head }) => head.args.length > 0);
  const translations = new Translations();
  let [hasHelpers, hasSpans] = [false, false];

  function translate({ head, statement }: Definition, formula: Formula): string[] {
    let cuts: Cuts | undefined;
    const { body } = translations.translate(formula, [], () => (cuts ??= new Cuts(formula)));
    const text = `property ${printer.name(head.name, 0)}${printer.signature([], body)}`;
    const helpers = printer.parts.splice(0).filter(({ origin, declaration }) => {
      const definition = parts.find((part) => part.head.name === origin);
      if (definition) document.add(definition.statement, declaration);
      return !definition;
    });
    if (helpers.length > 0 && !hasHelpers) document.entry(statement).remarks.push(HELPERS);
    hasHelpers ||= helpers.length > 0;
    for (const name of cuts?.inexact ?? [])
      document.note(
        statement,
        `The verdict may differ on a trace in which ${formatName(name)} turns between false and unknown.`,
      );
    if (!hasSpans && (hasSpans = isOnSeveralTraces(formula))) document.note(statement, SPANS);
    return [...helpers.map(({ declaration }) => declaration), text];
  }

  for (const { head } of definitions.all) if (head.args.length === 0) printer.taken.add(head.name);
  for (const definition of definitions.all) {
    const { head, statement } = definition;
    const errors = faults.get(statement.from);
    if (!errors && (head.args.length > 0 || checked.has(head.name))) continue;
    if (head.args.length === 0) checked.add(head.name);
    conversion.translate(statement, () => {
      if (errors) throw new LeadstoError(errors);
      return translate(definition, lowering.standalone(definition).formula);
    });
  }
  for (const { statement } of parts) {
    const { declarations, remarks } = document.entry(statement);
    if (declarations.length > 0 || remarks.length > 0) continue;
    remarks.push('This definition is written out wherever it is used:');
    document.keep(statement);
  }
  for (const { span, diagnostics } of definitions.broken) document.leaveOut(span, diagnostics[0].message);
  for (const statement of outline.foreign) {
    if (MODEL_STATEMENTS.includes(statement.name)) document.leaveOut(statement, 'It belongs in a model.');
    else if (!definitions.broken.some(({ span }) => span.from === statement.from)) document.keep(statement);
  }
  const before = outline.own[0] ?? { from: source.text.length, to: source.text.length };
  document.setPreamble(before, conversion.finish());
  return document;
}

/** A named property stays one if it means the same whatever the intervals are. The others are written out. */
class Translations {
  private readonly kept = new Map<Formula, Pick<Named, 'parameters' | 'body'> | undefined>();

  translate(body: Formula, parameters: Named['parameters'], cuts: () => Cuts): Pick<Named, 'parameters' | 'body'> {
    const namer = new Namer();
    for (const { name, sort } of parameters) namer.fresh(name, sort);
    const flat = inline(body, namer, (use) => this.keep(use) !== undefined);
    const translated = new RealTime(namer, cuts).translate(flat, parameters);
    const link = <Part extends Node>(part: Part): Part =>
      part.kind === 'named' ? { ...part, ...this.kept.get(part.body) } : mapBesidesBody(part, link);
    return { parameters: translated.parameters, body: link(translated.formula) };
  }

  private keep({ body, parameters }: Named): Pick<Named, 'parameters' | 'body'> | undefined {
    if (!this.kept.has(body)) {
      const needsCuts = (): never => fail('no-equivalent', 'It depends on the intervals.');
      this.kept.set(
        body,
        attempt(() => this.translate(body, parameters, needsCuts)),
      );
    }
    return this.kept.get(body);
  }
}

function isOnSeveralTraces(property: Formula): boolean {
  const traces = new Set<string>();
  const visit = (node: Node): void => {
    if (node.kind === 'holds' && node.numbered && node.trace) {
      const name = valueOf(node.trace);
      traces.add(name === undefined ? '' : formatTerm(name));
    }
    childrenBesidesBody(node).forEach(visit);
  };
  visit(inline(property, new Namer(), () => false));
  return traces.size > 1 || traces.has('');
}
