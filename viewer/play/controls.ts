import { makeAtom } from '../../src/core/term.js';
import type { Atom, Term } from '../../src/index.js';
import type { Control, Input, Playable } from '../../src/library/controls.js';
import { add, button, type Box } from '../dom.js';
import { filledIn, nearestIn, type Act } from './moves.js';
import { addPicker } from './picker.js';
import type { Player } from './player.js';

/** In a `click` control, these variables are the place on the plane. */
const PLACE = ['X', 'Y'];
const KEY_SIGNS: Partial<Record<string, string>> = { left: '←', right: '→', up: '↑', down: '↓' };

/** The controls that a model's hints ask for, and a plain one for each of its input states. */
export class Controls {
  private readonly pickers = new Map<string, () => Term>();
  private readonly buttons = new Map<Control, Box>();
  /** What each control that is being held has made so. */
  private readonly held = new Map<Control, Atom[]>();
  /** The control that a click on the plane works. */
  tool?: Control;

  constructor(
    private readonly player: Player,
    readonly game: Playable,
    parent: Box,
  ) {
    const { controls, inputs, briefing } = game;
    if (briefing) add(parent, 'p', 'muted briefing', briefing);
    const [choices, acts] = [add(parent, 'div', 'bar'), add(parent, 'div', 'bar')];
    for (const control of controls) {
      for (const [name, domain] of Object.entries(control.variables)) {
        if (this.pickers.has(name) || (control.kind === 'click' && PLACE.includes(name))) continue;
        const label = add(choices, 'label', 'picker');
        add(label, 'span', 'muted', name);
        this.pickers.set(name, addPicker(label, name, domain));
      }
      this.addButton(acts, control);
    }
    for (const bar of [choices, acts].filter((each) => each.select('*').empty())) bar.remove();
    const tool = controls.find(({ kind }) => kind === 'click');
    if (tool) this.press(tool);
    const plain = add(parent, 'details', 'inputs').attr('open', controls.length === 0 ? '' : null);
    add(plain, 'summary', undefined, 'Input states');
    for (const input of inputs) this.addInput(add(plain, 'div', 'bar'), input);
  }

  /** Says whether the key is one of the controls'. */
  onKey({ key, type, repeat }: KeyboardEvent): boolean {
    const name = key.toLowerCase().replace(/^arrow/, '');
    const control = this.game.controls.find((each) => each.key === name);
    if (control && type === 'keyup') this.release(control);
    else if (control && !repeat) this.press(control);
    return control !== undefined;
  }

  clickAt(place: readonly number[]): void {
    const { tool } = this;
    if (!tool) return;
    const values = PLACE.flatMap((name, i) =>
      tool.variables[name] ? [[name, nearestIn(tool.variables[name], place[i])]] : [],
    );
    this.player.act(this.atomsOf(tool, Object.fromEntries(values)), 'once');
  }

  releaseAll(): void {
    for (const control of this.held.keys()) this.release(control);
  }

  private atomsOf({ patterns }: Control, given: Record<string, Term> = {}): Atom[] {
    const values = { ...Object.fromEntries([...this.pickers].map(([name, read]) => [name, read()])), ...given };
    return patterns.map((pattern) => filledIn(pattern, values) as Atom);
  }

  private press(control: Control): void {
    if (control.kind === 'button') return this.player.act(this.atomsOf(control), 'once');
    if (control.kind === 'click') this.tool = control;
    else if (!this.held.has(control)) {
      this.held.set(control, this.atomsOf(control));
      this.player.act(this.atomsOf(control), 'on');
    }
    return this.showPressed();
  }

  private release(control: Control): void {
    const atoms = this.held.get(control);
    if (!atoms) return;
    this.held.delete(control);
    this.player.act(atoms, 'off');
    this.showPressed();
  }

  private showPressed(): void {
    for (const [control, box] of this.buttons)
      if (control.kind !== 'button') box.attr('aria-pressed', control === this.tool || this.held.has(control));
  }

  private addButton(parent: Box, control: Control): void {
    const { kind, label, key } = control;
    const box = button(parent, label, () => kind !== 'hold' && this.press(control));
    if (key) add(box, 'kbd', undefined, KEY_SIGNS[key] ?? key.toUpperCase()).attr('aria-hidden', 'true');
    box.attr('title', { button: null, hold: 'For as long as you hold it', click: 'Then click the plane' }[kind]);
    this.buttons.set(control, box);
    if (kind !== 'hold') return;
    box.on('pointerdown', () => this.press(control)).on('pointerup pointerleave', () => this.release(control));
    box.on('keydown keyup', (event: KeyboardEvent) => {
      if (event.key === 'Enter') return event.type === 'keyup' ? this.release(control) : this.press(control);
      return undefined;
    });
  }

  private addInput(bar: Box, { name, args, valued, persistent }: Input): void {
    add(bar, 'span', undefined, name);
    const parts = args.map((domain, i) => {
      const isValue = valued && i === args.length - 1;
      if (isValue) add(bar, 'span', 'muted', '=');
      return addPicker(add(bar, 'span', 'picker'), isValue ? `Value of ${name}` : `${name} ${i + 1}`, domain);
    });
    const atom = (): Atom =>
      makeAtom(
        name,
        parts.map((read) => read()),
      );
    const group = add(bar, 'span', 'joined');
    const acts = valued
      ? ({ Set: 'on', ...(!persistent && { Clear: 'clear' }) } as const)
      : ({ ...(!persistent && { Once: 'once' }), On: 'on', Off: 'off' } as const);
    for (const [label, act] of Object.entries(acts))
      button(group, label, () => this.player.act([atom()], act as Act), `${label}: ${name}`);
  }
}
