import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { StateKey } from '../catalogue.js';
import type { RunContext } from './context.js';
import type { Slot } from './goal.js';

type Factory = (objects: readonly unknown[]) => unknown;

/** Fetches an object of a run for the code, or asks whether the run is as the one that the code was planned for. */
type Link = { readonly fetch: (run: RunContext) => unknown; readonly expected?: { readonly value: unknown } };

/** A generated function, apart from any run. */
export interface Template {
  readonly factory: Factory;
  readonly links: readonly Link[];
  /** The slots of the parameters that it reads. */
  readonly slots: readonly number[];
}

/** The function for one run, unless that run needs another plan. */
export function instantiate({ factory, links }: Template, run: RunContext): unknown {
  const objects: unknown[] = [];
  for (const { fetch, expected } of links) {
    if (!expected) objects.push(fetch(run));
    else if (fetch(run) !== expected.value) return undefined;
  }
  return factory(objects);
}

/** Programs share functions of the same text, and with them what the JavaScript engine has optimised. */
const factories = new Map<string, Factory>();
/** A sweep over a classic constant makes new functions for each, which must not pile up. */
const MOST_CHARACTERS = 4_000_000;
let characters = 0;

/**
 * Builds the text of one function. It takes only numbers and names of its own making; everything else, and so all
 * of a user's text, reaches the function as an object, through `object` or `linked`.
 */
export class Writer {
  /** The name of each slot that is bound here. */
  names = new Map<Slot, string>();
  /** The statement that gives up on the present solution. */
  reject = 'return;';
  /** The names that are sure to hold numbers. */
  readonly numbers = new Set<string>();
  /** Where the only loop around is one over a table's rows: that table, and the name of the row. */
  outerRow: { readonly table: number; readonly name: string } | undefined = undefined;
  /** The states whose one cell is kept in variables here. */
  readonly variables = new Map<StateKey, { readonly read: string; readonly write: string }>();
  private readonly lines: string[] = [];
  /** The line at which the present call begins, and the context of its code. */
  private call: { readonly line: number; readonly contextOf?: (run: RunContext) => RunContext } = { line: 0 };
  private readonly objects: unknown[] = [];
  private readonly links: Link[] = [];
  private readonly fields = new Map<string, string>();
  private readonly slots = new Set<number>();
  private depth = 0;
  private counter = 0;

  constructor(private run: RunContext | undefined) {}

  /** In a loop over the steps of a small model, where every instruction counts. */
  get keepsVariables(): boolean {
    return this.variables.size > 0;
  }

  line(text: string): void {
    this.lines.push(text);
  }

  fresh(prefix: string): string {
    return `${prefix}${this.counter++}`;
  }

  constant(expression: string): string {
    if (/^\w+$/.test(expression)) return expression;
    const name = this.fresh('v');
    this.line(`const ${name} = ${expression};`);
    return name;
  }

  variable(initial: string): string {
    const name = this.fresh('v');
    this.line(`let ${name} = ${initial};`);
    return name;
  }

  /** A name for an object that all runs share. */
  object(value: unknown): string {
    return this.linked(() => value);
  }

  /** A name for an object of which each run has its own. */
  linked(fetchHere: (run: RunContext) => unknown): string {
    const fetch = this.inContext(fetchHere);
    const value = fetch(this.run!);
    if (!this.objects.includes(value)) {
      this.objects.push(value);
      this.links.push({ fetch });
    }
    return `o${this.objects.indexOf(value)}`;
  }

  /** Something about the present run that decides what is written. The code serves only runs that answer alike. */
  observed<Answer>(fetchHere: (run: RunContext) => Answer): Answer {
    const fetch = this.inContext(fetchHere);
    const value = fetch(this.run!);
    this.links.push({ fetch, expected: { value } });
    return value;
  }

  /** A name for a field that stays the same during a call, and so is read once, ahead of the loops. */
  field(path: string): string {
    if (!this.fields.has(path)) this.fields.set(path, this.fresh('f'));
    return this.fields.get(path) as string;
  }

  parameter(slot: number): string {
    this.slots.add(slot);
    return this.field(`${this.linked(({ support }) => support.runtime.parameters)}[${slot}]`);
  }

  /** A name for a variable that is false at the start of each call. */
  flag(): string {
    const name = this.fresh('f');
    this.lines.splice(this.call.line, 0, `let ${name} = false;`);
    return name;
  }

  /** Writes in place what would otherwise be a function of its own, with its own context. */
  asCall(contextOf: (run: RunContext) => RunContext, body: () => void): void {
    const outer = this.call;
    this.call = { line: this.lines.push('{'), contextOf };
    body();
    this.line('}');
    this.call = outer;
  }

  private inContext<Answer>(fetch: (run: RunContext) => Answer): (run: RunContext) => Answer {
    const { contextOf } = this.call;
    return contextOf ? (run) => fetch(contextOf(run)) : fetch;
  }

  rejectIf(condition: string): void {
    this.line(`if (${condition}) ${this.reject}`);
  }

  /** Opens a loop that lasts to the end of the block. From here, rejecting goes to its next round. */
  loop(head: string, row?: Writer['outerRow']): void {
    this.outerRow = this.depth === 0 ? row : undefined;
    const label = this.fresh('L');
    this.line(`${label}: for (${head}) {`);
    this.reject = `continue ${label};`;
    this.depth++;
  }

  /** A block that rejecting leaves. What is bound in it is forgotten after it. */
  block(body: (leave: string) => void): void {
    const label = this.fresh('B');
    const { names, reject, depth, outerRow } = this;
    this.names = new Map(names);
    this.reject = `break ${label};`;
    this.line(`${label}: {`);
    body(this.reject);
    this.line('}'.repeat(this.depth - depth + 1));
    Object.assign(this, { names, reject, depth, outerRow });
  }

  /** The template, and its function for the present run. */
  finish(parameters: string): [Template, unknown] {
    const objects = this.objects.map((_, i) => `const o${i} = objects[${i}];`).join(' ');
    const fields = [...this.fields].map(([path, name]) => `const ${name} = ${path};`).join(' ');
    const text = `'use strict'; ${objects} return function (${parameters}) { ${fields}\n${this.lines.join('\n')}\n};`;
    let factory = factories.get(text);
    if (!factory) {
      if ((characters += text.length) > MOST_CHARACTERS) {
        factories.clear();
        characters = 0;
      }
      factories.set(text, (factory = new Function('objects', text) as Factory));
    }
    // The links outlive the run, and reach this writer, which must not keep that run in memory.
    this.run = undefined;
    return [{ factory, links: this.links, slots: [...this.slots] }, factory(this.objects.splice(0))];
  }
}

export function notFinite(name: string): string {
  return `!(Math.abs(${name}) < ${FIRST_SYMBOL})`;
}
