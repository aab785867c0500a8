// A SCREAM mind as tables of its own statements. The rules that it is lowered to would tell a reader nothing.
import type { Source } from '../../core/diagnostic.js';
import { parseScream } from '../../scream/parse.js';
import type { Argument, Link, Name, NamedQuantity, Quantity, Statement } from '../../scream/syntax.js';
import { blocksOfComment, table, textOfComment, type Block, type Row, type Text } from '../document.js';
import { termBox, variableBox } from '../formula/names.js';
import { applied, commas, fenced, run, SPACE, word, type Box } from '../math/box.js';
import { Commentary } from './commentary.js';

/** A title that ends in `#` is that of a column of numbers. */
const TABLES = {
  contexts: ['Context', 'Type', 'Bias#', 'Cues (weights)'],
  priming: ['Concept', 'Primes (weights)'],
  actions: ['Instance', 'Actions (weights)'],
  emotions: ['Concept', 'Emotion', 'Weight#', 'Target#', 'Profile'],
  levels: ['Concept or emotion', 'Quantity', 'Value#', 'Profile'],
  sets: ['Emotion', 'Width#', 'Fuzzy sets (centres)'],
  settings: ['Setting', 'Value#'],
} as const;

type Entry = readonly [table: keyof typeof TABLES, rows: readonly (readonly Text[])[]];

const LEVELS = { raw: 'raw activation', rise: 'rise time', decay: 'decay time' };

/** An included file is among the model's sources, and has tables of its own. */
export function screamBlocks(source: Source): Block[] {
  const found = [...source.text.matchAll(/"[^"\r\n]*"|#[^\r\n]*/g)].filter(([text]) => text.startsWith('#'));
  const comments = new Commentary(
    source,
    found.map(({ 0: text, index }) => ({ from: index, to: index + text.length })),
    '#',
  );
  const statements = parseScream(source);
  const leadIns = comments.leadIns(
    statements.map(({ span }) => span),
    [],
  );
  const rows = new Map(Object.keys(TABLES).map((name): [string, Row[]] => [name, []]));
  const concepts: { comment: string; instances: Box[] }[] = [];
  const add = (statement: Statement, profile: Text, leadIn = ''): void => {
    const comment = comments.on(statement.span);
    if (statement.kind === 'profile') {
      for (const [i, each] of statement.body.entries())
        add(each, [statement.name.text], i > 0 ? '' : `${leadIn} ${comment}`.trim());
    } else if (statement.kind === 'c') {
      if (concepts.length === 0 || leadIn || comment) concepts.push({ comment: `${leadIn} ${comment}`, instances: [] });
      concepts.at(-1)!.instances.push(instanceBox(statement.name, statement.slots));
    } else if (statement.kind !== 'include') {
      const [name, lines] = entryOf(statement, profile);
      if (leadIn) rows.get(name)!.push({ heading: textOfComment(leadIn) });
      for (const [i, cells] of lines.entries())
        rows.get(name)!.push({ cells: [...cells, i > 0 ? [] : textOfComment(comment)] });
    }
  };
  for (const statement of statements) add(statement, [], leadIns.get(statement.span));
  const lists = concepts.map(({ comment, instances }, i): Block => ({
    kind: 'statement',
    label: i === 0 ? 'Concepts' : undefined,
    informal: textOfComment(comment),
    formulas: [commas(instances, { gap: SPACE })],
  }));
  const tables = Object.entries(TABLES).flatMap(([name, titles]) => {
    const columns = [...titles, 'Description'].map((title) => ({
      title: [title.replace('#', '')],
      isNumeric: title.endsWith('#'),
    }));
    return table({ columns, rows: rows.get(name)! });
  });
  return [...blocksOfComment(comments.preface), ...lists, ...tables];
}

function instanceBox({ text }: Name, args: readonly Argument[] = []): Box {
  return applied(
    word(text),
    args.map((arg) => ('text' in arg ? variableBox(arg.text) : termBox(arg.entity))),
  );
}

/** `eats(ID) (0.2), noon (1)` */
function weighted(items: readonly (readonly [Box, Quantity])[]): Text {
  const boxes = items.map(([item, { value }]) => run([item, fenced(termBox(value))], { gap: SPACE }));
  return boxes.length > 0 ? [commas(boxes, { gap: SPACE })] : [];
}

function entryOf(statement: Exclude<Statement, { kind: 'profile' | 'c' | 'include' }>, profile: Text): Entry {
  const number = (value: number | string): Text => [termBox(value)];
  const links = (list: readonly Link[]): Text =>
    weighted(list.map(({ name, args, weight }) => [instanceBox(name, args), weight]));
  const named = (list: readonly NamedQuantity[]): Text =>
    weighted(list.map(({ name, quantity }) => [instanceBox(name), quantity]));
  const subject = [instanceBox(statement.name, 'slots' in statement ? statement.slots : [])];
  switch (statement.kind) {
    case 'S':
    case 'XQ':
      return ['contexts', [[subject, [statement.kind], number(statement.bias), links(statement.links)]]];
    case 'sa':
      return ['priming', [[subject, named(statement.targets)]]];
    case 'ca':
      return ['actions', [[subject, links(statement.links)]]];
    case 'cee':
      return [
        'emotions',
        statement.effects.map(({ emotion, weight, target }, i) => [
          i > 0 ? [] : subject,
          [emotion.text],
          number(weight),
          number(target),
          profile,
        ]),
      ];
    case 'raw':
    case 'rise':
    case 'decay':
      return ['levels', [[subject, [LEVELS[statement.kind]], number(statement.value), profile]]];
    case 'fuzzy':
      return ['sets', [[subject, number(statement.width), named(statement.sets)]]];
    case 'set':
      return ['settings', [[subject, number(statement.value)]]];
  }
}
