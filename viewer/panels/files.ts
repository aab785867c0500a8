import { dsvFormat, greatest } from 'd3';
import { decodeText } from '../../src/core/decode.js';
import { shortened } from '../../src/core/text.js';
import type { TraceReadOptions } from '../../src/index.js';
import { LAYOUTS, ROLES, SECONDS_IN } from '../../src/trace/options.js';
import type { App } from '../app.js';
import { add, button, fill, memo, menu, rebuild, textField, type Box, type Choices } from '../dom.js';
import { isTable, type GivenFile } from '../work/workspace.js';
import { addProblem } from './problems.js';

const PREVIEW = { rows: 6, bytes: 1 << 16 };
const DELIMITERS: Choices = [[',', 'comma'], [';', 'semicolon'], ['\t', 'tab'], [' ', 'space'], ['|', 'bar']]; // prettier-ignore

const choicesOf = (names: readonly string[]): Choices => names.map((name) => [name, name]);

/** The flags for recorded data that take one of a few values. */
const SETTINGS: readonly (readonly [keyof TraceReadOptions, label: string, Choices])[] = [
  ['readAs', 'Layout', choicesOf(LAYOUTS)],
  ['delimiter', 'Delimiter', DELIMITERS],
  ['decimal', 'Decimal sign', choicesOf(['point', 'comma'])],
  ['dateOrder', 'Date order', [['dmy', 'day, month, year'], ['mdy', 'month, day, year']]], // prettier-ignore
  ['timeUnit', 'Time unit', choicesOf(Object.keys(SECONDS_IN))],
];

/** The files that were dropped. A table has a preview, with the choices of how to read it. */
export function mountFiles(app: App, box: Box): () => unknown {
  const list = add(box, 'div', 'scrolls files');
  return memo(
    () => [app.state.dropped, app.evaluation.workspace],
    (dropped, { problems, accounts }) => {
      const scrolled = list.property('scrollTop');
      rebuild(list, () => {
        // The files of a dropped folder come and go together.
        for (const name of new Set(dropped.map((file) => file.name.replace(/\/.*/s, '/')).reverse())) {
          const bar = add(list, 'div', 'bar');
          add(bar, 'h2', undefined, name);
          button(bar, 'Remove', () => app.removeDropped(name), `Remove ${name}`);
          const file = dropped.find((each) => each.name === name);
          if (!file || !isTable(name)) continue;
          addPreview(app, list, file);
          for (const line of accounts[name] ?? []) add(list, 'p', 'account', line);
          for (const problem of problems.filter((each) => each.file === name)) addProblem(app, list, problem);
        }
      });
      list.property('scrollTop', scrolled);
    },
  );
}

function addPreview(app: App, parent: Box, file: GivenFile): void {
  const { name, reading = {} } = file;
  const choose = (changes: TraceReadOptions): void =>
    app.store.change(`reading ${name}`, (draft) => {
      const dropped = app.state.dropped.map((each) =>
        each.name === name ? { ...each, reading: { ...reading, ...changes } } : each,
      );
      Object.assign(draft, { dropped });
    });
  const form = add(parent, 'div', 'reading');
  const labelled = (label: string): Box => add(form, 'label').call((box) => add(box, 'span', 'muted', label));
  for (const [option, label, choices] of SETTINGS) {
    const list = menu(labelled(label), `${label} of ${name}`, (value) => choose({ [option]: value || undefined }));
    fill(list, [['', 'automatic'], ...choices], String(reading[option] ?? ''));
  }
  const duration = textField(labelled('Events last'), `Duration of the events of ${name}`, (text) =>
    Number(text) >= 0 ? choose({ eventDuration: Number(text) || undefined }) : 'Give a number, or 0 to leave it open.',
  );
  duration.input.attr('placeholder', 'automatic');
  duration.show(reading.eventDuration?.toString());

  const [headers = [], ...rows] = firstRows(file);
  const table = add(add(parent, 'div', 'preview'), 'table', 'grid').attr('aria-label', `First rows of ${name}`);
  const [head, body] = [add(add(table, 'thead'), 'tr'), add(table, 'tbody')];
  headers.forEach((header, i) => {
    // A column without a header goes by its position.
    const key = header.trim() || String(i + 1);
    const cell = add(head, 'th').call((box) => add(box, 'div', undefined, shortened(header, 30)));
    const list = menu(cell, `Role of ${key}`, (role) => {
      const columns = Object.entries({ ...reading.columns, [key]: role }).filter(([, each]) => each !== '');
      choose({ columns: Object.fromEntries(columns) as TraceReadOptions['columns'] });
    });
    fill(list, [['', 'automatic'], ...choicesOf(ROLES)], reading.columns?.[key] ?? '');
  });
  for (const row of rows) {
    const line = add(body, 'tr');
    for (const text of row) add(line, 'td', 'unbroken', shortened(text, 30));
  }
}

/** The top of the file as it is written, from its first row that is as wide as any. A title above that is left out. */
function firstRows({ bytes, reading }: GivenFile): string[][] {
  const text = decodeText(bytes.subarray(0, PREVIEW.bytes));
  const signs = reading?.delimiter ? [reading.delimiter] : [',', ';', '\t', '|'];
  const tables = signs.map((sign) => dsvFormat(sign).parseRows(text).slice(0, 50));
  const widthOf = (rows: string[][]): number =>
    rows.map((row) => row.length).sort((a, b) => a - b)[rows.length >> 1] ?? 0;
  const rows = greatest(tables, widthOf) ?? [];
  const top = Math.max(
    0,
    rows.findIndex((row) => row.length >= widthOf(rows)),
  );
  return rows.slice(top, top + PREVIEW.rows);
}
