import { range } from 'd3';
import type { RunRow } from '../../src/figure/run-table.js';
import { formatNumber } from '../../src/figure/screen.js';
import { plannedRun, runCount } from '../../src/library/study.js';
import type { App } from '../app.js';
import { add, breakable, button, fill, link, memo, menu, rebuild, show, type Box } from '../dom.js';
import { runOfStudy } from '../work/study.js';
import type { Study } from '../work/workspace.js';

const PAGE = 200;
const DIGITS = 5;

/** The runs of an experiment, to sift and to open. One that is opened is made again from the design. */
export class RunList {
  private readonly sieve: Box;
  private readonly search: Box;
  private readonly clear: Box;
  private readonly table: Box;
  /** The numbers of the runs behind the point of the chart that was clicked. */
  private picked?: readonly number[];
  private pages = 1;

  constructor(
    private readonly app: App,
    parent: Box,
    private readonly study: () => Study,
  ) {
    const bar = add(parent, 'form', 'bar').on('submit', (event: Event) => {
      event.preventDefault();
      this.open(this.numbers()[0]);
    });
    this.sieve = menu(bar, 'Runs to list', () => this.restart());
    this.search = add(bar, 'input', 'grows').attr('type', 'search').attr('aria-label', 'Find runs');
    this.search.attr('placeholder', "A run's number, or rate=0.5").on('input', () => this.pick());
    this.clear = button(bar, 'All conditions', () => this.pick());
    this.table = add(parent, 'table', 'grid').attr('aria-label', 'Runs');
  }

  /** Lists only these runs, and opens the first that passes the sieve. */
  pick(numbers?: readonly number[]): void {
    this.picked = numbers;
    if (numbers) this.search.property('value', '');
    this.restart();
    if (numbers) this.open(this.numbers()[0]);
  }

  render(): void {
    this.fillSieve();
    show(this.clear, this.picked !== undefined);
    this.drawTable();
  }

  private restart(): void {
    this.pages = 1;
    this.app.redraw();
  }

  private open(number?: number): void {
    if (number === undefined) return;
    const { app } = this;
    const study = this.study();
    const { id, name } = runOfStudy(study, number);
    app.store.change(`opening ${name}`, (draft) => {
      if (!app.evaluation.runs.some((run) => run.id === id)) draft.added.push({ id, name, study: study.id, number });
      draft.shown[id] = true;
    });
  }

  private readonly rows = memo(
    () => [this.study().table],
    (table) => table && new Map(table.rows.map((row, i) => [Number(row.run_ ?? row.run ?? i + 1), row])),
  );

  /** Each word of the search is a run's number, or is to be found in its name. A value has to be whole. */
  private readonly numbers = memo(
    () => [this.study(), this.sieve.property('value') as string, this.search.property('value') as string, this.picked],
    ({ plan }, column, search, picked): readonly number[] => {
      const rows = this.rows();
      const all = picked ?? (rows ? [...rows.keys()] : range(1, runCount(plan.design) + 1));
      if (/^\s*\d+\s*$/.test(search)) return all.filter((number) => number === Number(search));
      const words = search
        .toLowerCase()
        .replace(/\s*=\s*/g, '=')
        .replace(/repeat\s+/, 'repeat=')
        .split(/[\s,;]+/)
        .filter(Boolean);
      const isFound = (number: number): boolean => {
        const parts = plannedRun(plan, number).name.toLowerCase().replace('repeat ', 'repeat=').split(', ');
        return words.every((word) =>
          parts.some((part) => (/=.*\d$/.test(word) ? part.endsWith(word) : part.includes(word))),
        );
      };
      const passes = (number: number): boolean =>
        !column || ['fails', 'error'].includes(rows?.get(number)?.[column] ?? '');
      return all.filter((number) => passes(number) && (words.length === 0 || isFound(number)));
    },
  );

  private readonly fillSieve = memo(
    () => [this.study().table],
    (table) => {
      const { outcomes = [], rows = [] } = table ?? {};
      const failing = outcomes.filter((name) => rows.some((row) => row[name] === 'fails'));
      const errors = rows.some(({ status }) => status === 'error') ? [['status', 'Runs that went wrong'] as const] : [];
      fill(this.sieve, [
        ['', 'All runs'],
        ...errors,
        ...failing.map((name) => [name, `Runs that fail ${name}`] as const),
      ]);
      show(this.sieve, table !== undefined);
      this.picked = undefined;
    },
  );

  private readonly drawTable = memo(
    () => [this.study(), this.numbers(), this.pages],
    ({ table, plan }, numbers, pages) =>
      rebuild(this.table, () => {
        const { outcomes = [] } = table ?? {};
        const head = add(add(this.table, 'thead'), 'tr');
        for (const name of ['Run', ...outcomes]) breakable(add(head, 'th'), name);
        const [body, listed] = [add(this.table, 'tbody'), numbers.slice(0, pages * PAGE)];
        for (const number of listed) {
          const [line, row] = [add(body, 'tr'), this.rows()?.get(number)];
          const header = add(line, 'th', 'unbroken').attr('scope', 'row');
          add(header, 'span', 'muted serial', String(number));
          link(header, plannedRun(plan, number).name, () => this.open(number)).attr('title', 'Show this run');
          if (row) addCells(line, row, outcomes);
        }
        const caption = add(this.table, 'caption', 'muted');
        if (listed.length === numbers.length) return void caption.text(numbers.length === 0 ? 'No run matches.' : '');
        caption.text(`The first ${listed.length} of ${numbers.length} runs. `);
        link(caption, 'List more', () => {
          this.pages++;
          this.app.redraw();
        });
      }),
  );
}

function addCells(line: Box, row: RunRow, outcomes: readonly string[]): void {
  if (row.status === 'error' && outcomes.every((name) => !row[name])) {
    return void add(
      add(line, 'td', 'went-wrong').attr('colspan', outcomes.length || 1),
      'span',
      'cell error',
      `error: ${row.message ?? ''}`,
    );
  }
  for (const name of outcomes) {
    const text = row[name];
    const [isVacuous, isVerdict] = [row.vacuous?.split(' ').includes(name), text === 'holds' || text === 'fails'];
    const isRefused = !text && row.status === 'error';
    const kind = isVacuous ? 'vacuous' : isVerdict ? text : isRefused ? 'error' : 'number';
    const isFraction = text !== '' && Number.isFinite(Number(text)) && !Number.isInteger(Number(text));
    const number = isFraction
      ? formatNumber(Number(text), Math.max(DIGITS, Math.abs(Number(text)).toFixed(0).length))
      : text;
    add(add(line, 'td'), 'span', `cell ${kind}`, kind === 'number' ? number : kind).attr(
      'title',
      (isFraction ? text : row.message) || null,
    );
  }
}
