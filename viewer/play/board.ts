import { FONT_FAMILY, type Placed } from '../../src/figure/screen.js';
import type { App } from '../app.js';
import { add, memo, show, type Box } from '../dom.js';
import { SCALE } from '../stage/stage.js';

const MARGIN = 8;

/** While a model is played, its first plane stands beside the timelines, where it can be clicked. */
export function mountBoard(app: App, parent: Box, onClick: (place: readonly number[]) => void): void {
  const { scene } = app;
  const box = add(parent, 'div', 'board').lower();
  const svg = box
    .append('svg')
    .attr('font-family', FONT_FAMILY)
    .attr('font-size', 10)
    .attr('aria-label', 'Plane to click');
  const body = svg.append('g').attr('transform', `scale(${SCALE})translate(${MARGIN},${MARGIN})`);
  let size = [0, 0];
  new ResizeObserver(([{ contentRect }]) => {
    size = [contentRect.width, contentRect.height].map((pixels) => pixels / SCALE - 2 * MARGIN);
    app.redraw();
  }).observe(box.node() as Element);
  const plane: () => Placed | undefined = memo(
    () => [app.state.player && scene.plainPicture(), size, app.state.dark],
    (picture, [width, height], dark) => picture?.layOutPlane(Math.max(200, width), height, dark),
  );
  svg.on('click', ({ clientX, clientY }: MouseEvent) => {
    const { left, top } = (svg.node() as Element).getBoundingClientRect();
    const place = plane()?.block.locate?.((clientX - left) / SCALE - MARGIN, (clientY - top) / SCALE - MARGIN);
    if (place) onClick(place);
  });
  app.onRedraw(
    memo(
      () => [plane(), app.state.time],
      (placed) => {
        show(box, placed !== undefined);
        if (!placed) return;
        svg.attr('height', (placed.block.height + 2 * MARGIN) * SCALE);
        body.html(placed.block.draw(scene.plainPicture().viewFor(placed.block, scene.sight())));
      },
    ),
  );
}
