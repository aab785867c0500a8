import { select, type BaseType, type Selection } from 'd3';
import { tryParseTerm } from '../src/core/parse-term.js';
import { formatTerm, type Term } from '../src/core/term.js';

export type Box<Tag extends BaseType = HTMLElement> = Selection<Tag, unknown, BaseType, unknown>;

export function add(parent: Box, tag: keyof HTMLElementTagNameMap, className?: string, text?: string): Box {
  const child = parent.append<HTMLElement>(tag).attr('class', className ?? null);
  return text === undefined ? child : child.text(text);
}

/** `name` stands in for a label that is only a sign. */
export function button(parent: Box, label: string, act: () => void, name?: string): Box {
  return add(parent, 'button', undefined, label)
    .attr('type', 'button')
    .attr('aria-label', name ?? null)
    .attr('title', name ?? null)
    .on('click', () => act());
}

export function link(parent: Box, label: string, act: () => void): Box {
  return button(parent, label, act).classed('link', true);
}

export function checkbox(parent: Box, label: string, act: (checked: boolean) => void): Box {
  const wrapper = add(parent, 'label', 'check');
  const input = add(wrapper, 'input').attr('type', 'checkbox');
  add(wrapper, 'span', undefined, label);
  return input.on('change', () => act(input.property('checked')));
}

export type Choices = readonly (readonly [value: string, label: string])[];

export function menu(parent: Box, name: string, act: (value: string) => void): Box {
  const list = add(parent, 'select').attr('aria-label', name).attr('title', name);
  return list.on('change', () => act(list.property('value')));
}

/** Gives a menu its choices. The earlier one stays chosen if `value` is left out, and the first if it is gone. */
export function fill(list: Box, choices: Choices, value: string = list.property('value')): void {
  list
    .selectAll('option')
    .data(choices)
    .join('option')
    .attr('value', ([choice]) => choice)
    .text(([, label]) => label);
  list.property('value', choices.some(([choice]) => choice === value) ? value : choices[0]?.[0]);
}

/** A field that shows a value in use, except while the user types in it. */
export interface Field<Value> {
  readonly input: Box;
  show(value: Value | undefined): void;
}

/** `act` takes the confirmed text, or says why it will not. Either way the field goes back to the value in use. */
export function textField(parent: Box, name: string, act: (text: string) => string | void): Field<string> {
  const input = add(parent, 'input').attr('type', 'text').attr('aria-label', name);
  const node = input.node() as HTMLInputElement;
  let [inUse, isTyping] = ['', false];
  const restore = (): void => {
    if (isTyping || node.value === inUse) return;
    node.value = inUse;
    // Tab has selected the old text, so that typing replaces it.
    if (node === document.activeElement) node.select();
  };
  const confirm = (): void => {
    if (!isTyping) return;
    isTyping = false;
    const refusal = act(node.value.trim());
    if (refusal) warn(node, refusal);
    // By then the page has shown what came of it.
    requestAnimationFrame(restore);
  };
  input.on('input', () => (isTyping = true)).on('change blur', confirm);
  return {
    input,
    show(value) {
      inUse = value ?? '';
      restore();
    },
  };
}

export function numberField(parent: Box, name: string, act: (value: number) => string | void): Field<Term> {
  const { input, show } = textField(parent, name, (text) => (text === '' ? undefined : act(Number(text))));
  return { input: input.attr('type', 'number').attr('step', 'any'), show: (value) => show(value?.toString()) };
}

export function termField(parent: Box, name: string, act: (value: Term) => void): Field<Term> {
  const { input, show } = textField(parent, name, (text) => {
    if (text === '') return undefined;
    const value = tryParseTerm(text, { loose: true });
    return value === undefined ? `${text} is no name, number or term.` : act(value);
  });
  return { input, show: (value) => show(value === undefined ? undefined : formatTerm(value)) };
}

const WARNING_MILLISECONDS = 4000;

/** Says under a control why it did not take a value. */
function warn(control: Element, text: string): void {
  const { right, bottom, top } = control.getBoundingClientRect();
  const tip = add(select(document.body), 'div', 'tip', text).attr('role', 'alert');
  tip.style('right', `${innerWidth - right}px`).style('top', `${bottom + 30 < innerHeight ? bottom + 4 : top - 28}px`);
  setTimeout(() => tip.remove(), WARNING_MILLISECONDS);
}

/** A dialog that is opened with `showModal`. */
export function dialog(name: string): [Box, HTMLDialogElement] {
  const box = add(select(document.body), 'dialog').attr('aria-label', name);
  return [box, box.node() as HTMLDialogElement];
}

export function show<Tag extends BaseType>(box: Box<Tag>, visible: boolean): void {
  box.attr('hidden', visible ? null : '');
}

/** Builds a box's content anew, and gives the focus back to the control that stands where the focused one stood. */
export function rebuild(box: Box, build: () => void): void {
  const controls = (): HTMLElement[] => box.selectAll<HTMLElement, unknown>('button, input, select, summary').nodes();
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  box.text('');
  build();
  controls()[focused]?.focus({ preventScroll: true });
}

/** Lets a long name break after its underscores, commas and brackets. */
export function breakable(box: Box, text: string): void {
  const pieces = text.split(/(?<=[_,(])/).flatMap((piece) => [piece, document.createElement('wbr')]);
  box.node()?.replaceChildren(...pieces);
}

/** Computes again only when one of the inputs is another object than before. */
export function memo<const Inputs extends readonly unknown[], Compute extends (...inputs: Inputs) => unknown>(
  inputsOf: () => Inputs,
  compute: Compute,
): () => ReturnType<Compute> {
  let last: { inputs: Inputs; value: unknown } | undefined;
  return () => {
    const inputs = inputsOf();
    if (inputs.length !== last?.inputs.length || inputs.some((input, i) => !Object.is(input, last?.inputs[i]))) {
      last = { inputs, value: compute(...inputs) };
    }
    return last.value as ReturnType<Compute>;
  };
}
