import { bisector } from 'd3';
import { FONT_FAMILY, titleHeightOf, type Layout, type Page, type Placed } from '../../src/figure/screen.js';
import type { App } from '../app.js';
import { add, memo, show, type Box } from '../dom.js';

/** Figures are laid out for print, where text is smaller than is comfortable on a screen. */
export const SCALE = 1.2;
const MARGIN = 10;
/** What lies this far out of sight is drawn too, so that scrolling shows no gaps. */
const OVERSCAN = 100;
const byBottom = bisector(({ y, block }: Placed) => y + block.height);

/** The panels, as one long drawing of which only the part in sight exists, under a ruler that stays in place. */
export class Stage {
  readonly ruler: Box<SVGSVGElement>;
  readonly scroller: Box;
  readonly svg: Box<SVGSVGElement>;
  private readonly body: Box<SVGGElement>;
  private readonly blocks: Box<SVGGElement>;
  private readonly overlay: Box<SVGGElement>;
  private readonly rulerBody: Box<SVGGElement>;
  private readonly empty: Box;
  private readonly drawn = new WeakMap<Element, { placed: Placed; view: string }>();
  private size = { width: 0, height: 0 };
  private scrollTop = 0;

  constructor(
    private readonly app: App,
    parent: Box,
  ) {
    this.ruler = parent.append('svg').attr('class', 'ruler').attr('aria-hidden', 'true');
    this.scroller = add(parent, 'div', 'scroller').attr('tabindex', 0).attr('role', 'application');
    this.scroller.attr('aria-label', 'Timelines. Arrow keys move the cursor and choose an atom; Enter asks why.');
    this.empty = add(this.scroller, 'p', 'empty');
    this.svg = this.scroller.append('svg').attr('class', 'figure');
    for (const svg of [this.ruler, this.svg]) svg.attr('font-family', FONT_FAMILY).attr('font-size', 10);
    this.rulerBody = this.ruler.append('g').attr('transform', `scale(${SCALE})translate(${MARGIN},4)`);
    this.body = this.svg.append('g');
    this.blocks = this.body.append('g');
    this.overlay = this.body.append('g').attr('class', 'overlay');
    const node = this.scroller.node() as HTMLElement;
    const measure = (): void => {
      this.size = { width: node.clientWidth, height: node.clientHeight };
      this.scrollTop = node.scrollTop;
      app.redraw();
    };
    new ResizeObserver(measure).observe(node);
    this.scroller.on('scroll', measure);
    app.onRedraw(() => this.render());
  }

  readonly layout: () => Layout = memo(
    () => [this.app.scene.picture(), this.size.width, this.app.state.dark, this.app.state.player !== undefined],
    // In a game the first plane has a place of its own.
    (picture, pixels, dark, isGame) =>
      (isGame ? picture.withoutPlane() : picture).layOut(Math.max(260, pixels / SCALE - 2 * MARGIN), dark),
  );

  /** The first titles are in the ruler, so the drawing starts below them. */
  private get offset(): number {
    return (this.layout().placed.find(({ panel }) => panel)?.y ?? 0) - 6;
  }

  /** The layout's coordinates of a pointer's position. */
  place({ clientX, clientY }: { clientX: number; clientY: number }): [number, number] {
    const { left, top } = (this.svg.node() as Element).getBoundingClientRect();
    return [(clientX - left) / SCALE - MARGIN, (clientY - top) / SCALE + this.offset];
  }

  placedAt(y: number): Placed | undefined {
    const { placed } = this.layout();
    return placed[Math.min(placed.length - 1, byBottom.right(placed, y))];
  }

  /** The runs whose titles the ruler shows. */
  get page(): Page | undefined {
    return this.placedAt(this.scrollTop / SCALE + this.offset + 10)?.page;
  }

  reveal(top: number, height: number): void {
    const node = this.scroller.node() as HTMLElement;
    const [first, last] = [top - 20, top + height + 20].map((y) => (y - this.offset) * SCALE);
    node.scrollTop = Math.min(first, Math.max(node.scrollTop, last - node.clientHeight));
  }

  /** Runs that do not fit side by side go into further lines, and the evidence is in the line of its run. */
  private readonly toEvidence = memo(
    () => [this.app.state.finding],
    (finding) => {
      const { runs = [], patterns = [] } = finding?.spots[finding.index] ?? {};
      const position = this.app.state.compare === 'mean' ? 0 : this.app.scene.positionOf(runs[0]);
      const first = this.layout().placed.find(
        ({ panel, page }) => panel && page.columns.some((each) => each.runs.includes(position)),
      );
      if (!first || (patterns.length === 0 && first.page === this.page)) return;
      this.scroller.property('scrollTop', (first.y - 6 - this.offset) * SCALE);
      this.scrollTop = this.scroller.property('scrollTop');
    },
  );

  /** Playing is for planes and graphs, so one of them comes into sight if none is. */
  private readonly toPlayed = memo(
    () => [this.app.state.playing],
    (playing) => {
      const played = playing ? this.layout().placed.filter(({ block }) => block.momentary) : [];
      const isInSight = ({ y, block }: Placed): boolean => {
        const below = (y + block.height / 2 - this.offset) * SCALE - this.scrollTop;
        return below > 0 && below < this.size.height;
      };
      if (played.length > 0 && !played.some(isInSight)) this.reveal(played[0].y, played[0].block.height);
    },
  );

  private render(): void {
    const { app } = this;
    const { placed, height } = this.layout();
    show(this.empty.text(this.excuse()), placed.length === 0);
    this.svg.attr('height', placed.length && (height - this.offset + MARGIN) * SCALE);
    this.toEvidence();
    this.toPlayed();
    this.body.attr('transform', `scale(${SCALE})translate(${MARGIN},${-this.offset})`);
    const top = this.scrollTop / SCALE + this.offset - OVERSCAN;
    const bottom = top + this.size.height / SCALE + 2 * OVERSCAN;
    const visible = placed.slice(byBottom.right(placed, top), byBottom.right(placed, bottom) + 1);
    this.blocks
      .selectAll<SVGGElement, Placed>(':scope > g')
      .data(visible, ({ y }) => y)
      .join('g')
      .attr('transform', ({ y }) => `translate(0,${y})`)
      .each((each, i, nodes) => this.drawBlock(nodes[i], each, top, bottom));
    this.overlay.html(visible.map((each) => app.scene.picture().drawMarks(each, app.scene.sight())).join(''));
    this.drawRuler();
  }

  /** The figures' markup is safe to insert: they escape every text that comes from a user. */
  private drawBlock(node: Element, placed: Placed, top: number, bottom: number): void {
    const { scene } = this.app;
    const { block, y } = placed;
    const rows = { top: Math.max(0, top - y), bottom: Math.min(block.height, bottom - y) };
    const view = { ...scene.picture().viewFor(block, scene.sight()), ...(placed.panel?.kind === 'timeline' && rows) };
    const earlier = this.drawn.get(node);
    if (earlier?.placed === placed && earlier.view === JSON.stringify(view)) return;
    this.drawn.set(node, { placed, view: JSON.stringify(view) });
    node.innerHTML = block.draw(view);
  }

  private readonly titleHeight = memo(() => [this.layout()], titleHeightOf);

  private readonly drawRuler = memo(
    () => [this.page, this.app.scene.window(), this.app.state.time],
    (page) => {
      show(this.ruler, page !== undefined);
      if (!page) return;
      const { scene } = this.app;
      const { height, markup } = scene.picture().drawRuler(page, this.titleHeight(), scene.sight());
      this.ruler.attr('height', (height + 5) * SCALE);
      this.rulerBody.html(markup);
    },
  );

  private excuse(): string {
    const { evaluation, scene, workbench, state } = this.app;
    if (scene.runs().length > 0) return state.filter ? `No atom matches ${state.filter}` : 'There is no atom to show.';
    if (workbench.status === 'working') return `${evaluation.activity}…`;
    if (evaluation.results.size > 0) return 'No run is on show.';
    if (evaluation.workspace.files.length > 0) return 'There is no run yet.';
    return "Drop models, properties, traces or an experiment's folder here.";
  }
}
