import { drag, select, type D3DragEvent } from 'd3';
import type { App } from '../app.js';
import { add, button, show, type Box } from '../dom.js';
import type { Tab } from '../state/state.js';

export interface TabPanel {
  readonly tab: Tab;
  readonly label: string;
  /** Builds the panel, and gives the function that brings it up to date while it is in sight. */
  mount(app: App, box: Box): () => unknown;
  isOffered?(app: App): boolean;
}

export function mountTabs(app: App, parent: Box, panels: readonly TabPanel[]): void {
  const list = add(parent, 'div', 'tabs').attr('role', 'tablist');
  const open = (tab: Tab): void => app.store.set((draft) => (draft.tab = tab));
  const tabs = panels.map(({ tab, label, mount, isOffered = () => true }) => {
    const handle = button(list, label, () => open(tab))
      .attr('role', 'tab')
      .attr('aria-controls', tab);
    const box = add(parent, 'section', 'panel').attr('role', 'tabpanel').attr('id', tab).attr('aria-label', label);
    return { tab, handle, box, isOffered, render: undefined as (() => unknown) | undefined, mount };
  });
  list.on('keydown', ({ key }: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const offered = tabs.filter(({ isOffered }) => isOffered(app));
    const next =
      offered[(offered.findIndex(({ tab }) => tab === app.state.tab) + step + offered.length) % offered.length];
    open(next.tab);
    next.handle.node()?.focus();
  });
  app.onRedraw(() => {
    const current = tabs.find(({ tab, isOffered }) => tab === app.state.tab && isOffered(app)) ?? tabs[0];
    for (const each of tabs) {
      show(
        each.handle.attr('aria-selected', each === current).attr('tabindex', each === current ? 0 : -1),
        each.isOffered(app),
      );
      show(each.box, each === current);
    }
    (current.render ??= current.mount(app, current.box))();
  });
}

const KEY_STEP = 40;

/** A handle that sets the width, or the height, of the box that follows it. */
export function mountDivider(parent: Box, dimension: 'width' | 'height', name: string): Box {
  const handle = add(parent, 'div', `divider ${dimension}`).attr('role', 'separator').attr('tabindex', 0);
  handle.attr('aria-label', name).attr('aria-orientation', dimension === 'width' ? 'vertical' : 'horizontal');
  const grow = (pixels: number): void => {
    const box = handle.node()?.nextElementSibling as HTMLElement;
    select(box)
      .classed('sized', true)
      .style(dimension, `${box.getBoundingClientRect()[dimension] + pixels}px`);
  };
  const onDrag = ({ dx, dy }: D3DragEvent<HTMLElement, unknown, unknown>): void =>
    grow(dimension === 'width' ? -dx : -dy);
  handle.call(drag<HTMLElement, unknown>().on('drag', onDrag));
  return handle.on('keydown', ({ key }: KeyboardEvent) => {
    if (key.startsWith('Arrow')) grow(['ArrowLeft', 'ArrowUp'].includes(key) ? KEY_STEP : -KEY_STEP);
  });
}
