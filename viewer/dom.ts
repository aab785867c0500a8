import type { BaseType, Selection } from 'd3';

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
  const select = add(parent, 'select').attr('aria-label', name).attr('title', name);
  return select.on('change', () => act(select.property('value')));
}

/** Gives a menu its choices. The earlier one stays chosen if `value` is left out, and the first if it is gone. */
export function fill(select: Box, choices: Choices, value: string = select.property('value')): void {
  select
    .selectAll('option')
    .data(choices)
    .join('option')
    .attr('value', ([choice]) => choice)
    .text(([, label]) => label);
  select.property('value', choices.some(([choice]) => choice === value) ? value : choices[0]?.[0]);
}

/** Calls `act` with each number that is typed and confirmed. */
export function numberField(parent: Box, name: string, act: (value: number) => void): Box {
  const input = add(parent, 'input').attr('type', 'number').attr('step', 'any').attr('aria-label', name);
  return input.on('change', () => {
    const value: number = input.property('valueAsNumber');
    if (Number.isFinite(value)) act(value);
  });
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
