import { diagnosticsOf } from '../../src/core/diagnostic.js';
import { isWorkbook } from '../../src/core/table-file.js';
import { shortened } from '../../src/core/text.js';
import { formatReading } from '../../src/trace/format-reading.js';
import { ROLES } from '../../src/trace/options.js';
import { READING_FLAGS } from '../../src/trace/reading-flags.js';
import type { App } from '../app.js';
import { add, button, fill, memo, menu, rebuild, textField, type Box, type Choices } from '../dom.js';
import type { GivenFile, Preview } from '../work/workspace.js';
import { addProblem } from './problems.js';

const choicesOf = (names: readonly string[], automatic = 'automatic'): Choices => [
  ['', automatic],
  ...names.map((name) => [name, name] as const),
];

/** The files that were dropped. A table has a preview, with the choices of how to read it. */
export function mountFiles(app: App, box: Box): () => unknown {
  const list = add(box, 'div', 'scrolls files');
  return memo(
    () => [app.state.dropped, app.evaluation.workspace],
    (dropped, { problems, previews }) => {
      const scrolled = list.property('scrollTop');
      rebuild(list, () => {
        // The files of a dropped folder come and go together.
        for (const name of new Set(dropped.map((file) => file.name.replace(/\/.*/s, '/')).reverse())) {
          const bar = add(list, 'div', 'bar');
          add(bar, 'h2', undefined, name);
          button(bar, 'Remove', () => app.removeDropped(name), `Remove ${name}`);
          const file = dropped.find((each) => each.name === name);
          for (const problem of problems.filter((each) => each.file === name)) addProblem(app, list, problem);
          if (file && previews[name]) addPreview(app, list, file, previews[name]);
        }
      });
      list.property('scrollTop', scrolled);
    },
  );
}

function addPreview(app: App, parent: Box, { name, flags = {}, columns = {} }: GivenFile, preview: Preview): void {
  const choose = (part: 'flags' | 'columns', key: string, text: string): void =>
    app.store.change(`reading ${name}`, ({ dropped }) => {
      const choices = (dropped.filter((each) => each.name === name)[0][part] ??= {});
      if (text === '') delete choices[key];
      else choices[key] = text;
    });
  const {
    account,
    rows: [headers = [], ...rows],
  } = preview;
  const table = add(add(parent, 'div', 'preview'), 'table', 'grid').attr('aria-label', `First rows of ${name}`);
  const [head, body] = [add(add(table, 'thead'), 'tr'), add(table, 'tbody')];
  headers.forEach((header, i) => {
    const [position, cell] = [String(i + 1), add(head, 'th')];
    add(cell, 'div', undefined, shortened(header, 30) || '\u00a0');
    const taken = account?.isTurned ? undefined : account?.columns.find((column) => column.position === i + 1)?.role;
    const list = menu(cell, `Role of ${header || `column ${position}`}`, (role) => choose('columns', position, role));
    fill(list, choicesOf(ROLES, taken && !columns[position] ? `(${taken})` : undefined), columns[position] ?? '');
  });
  for (const row of rows) {
    const line = add(body, 'tr');
    for (const text of row) add(line, 'td', 'unbroken', shortened(text, 30));
  }

  const form = add(parent, 'div', 'reading');
  for (const flag of READING_FLAGS) {
    if (flag.name === '--column' || flag.name === (isWorkbook(name) ? '--delimiter' : '--sheet')) continue;
    const label = add(form, 'label').attr('title', flag.description);
    add(label, 'span', 'muted', flag.name);
    const [title, choices] = [`${flag.name} of ${name}`, flag.name === '--sheet' ? account?.sheets : flag.choices];
    if (choices) {
      fill(
        menu(label, title, (text) => choose('flags', flag.name, text)),
        choicesOf(choices),
        flags[flag.name] ?? '',
      );
      continue;
    }
    const take = (text: string): string | void => {
      try {
        if (text !== '') flag.read(text, {});
        choose('flags', flag.name, text);
      } catch (thrown) {
        return diagnosticsOf(thrown)[0].message;
      }
    };
    const field = textField(label, title, take);
    field.input.attr('placeholder', flag.argument.slice(1, -1));
    field.show(flags[flag.name]);
  }
  if (account) add(parent, 'pre', 'account', formatReading(account));
}
