import { drawTrees } from '../../src/figure/screen.js';
import type { CheckResult } from '../../src/index.js';
import type { App } from '../app.js';
import { add, button, dialog, fill, menu, show } from '../dom.js';
import { addFigureExports } from '../files/export.js';

const WIDTH = { most: 900, share: 0.85 };

/** Shows the figure of `plot --tree` for one property. It starts at the first run in which that fails. */
export function showTree(app: App, results: readonly CheckResult[]): void {
  const [box, node] = dialog(`The tree of ${results[0].property}`);
  const [bar, figure] = [add(box, 'div', 'bar'), add(box, 'div')];
  add(bar, 'h2', undefined, `What ${results[0].property} follows from`);
  const draw = (): string =>
    drawTrees([results[Number(runs.property('value'))]], {
      width: Math.min(WIDTH.most, WIDTH.share * innerWidth),
      dark: app.state.dark,
    });
  const runs = menu(bar, 'Run of the tree', () => figure.html(draw()));
  const choices = results.map(({ trace = '' }, i) => [String(i), trace] as const);
  fill(runs, choices, String(results.findIndex(({ verdict }) => verdict === 'fails')));
  show(runs, results.length > 1);
  addFigureExports(app, bar, 'the tree', draw);
  button(bar, 'Close', () => node.close());
  figure.html(draw());
  box.on('close', () => box.remove());
  node.showModal();
}
