import type { Time } from '../core/time.js';

/** How far, in columns, a time may drift and still be on a column's edge. */
const SLACK = 1e-6;
const ROUND_STEPS = [1, 2, 2.5, 5, 10, 20];
/** For when the roundest step would neither fill most of the room nor fit most of the changes. */
const OTHER_STEPS = [1.5, 3, 4, 6, 8];
const MOST = 0.75;

/** A stretch of time cut into columns of text, each as long as a round number: for choice, one that the changes fit. */
export class TextAxis {
  readonly columns: number;
  private readonly step: number;

  constructor(
    private readonly from: Time,
    private readonly to: Time,
    room: number,
    changes: readonly Time[],
  ) {
    const power = 10 ** Math.floor(Math.log10((to - from) / room));
    const columnsOf = (step: number): number => Math.max(1, Math.ceil((to - from) / step - SLACK));
    const fitting = (digits: readonly number[]): number[] =>
      digits.map((digit) => digit * power).filter((step) => columnsOf(step) <= room);
    const steps = fitting(ROUND_STEPS);
    const shareOnEdges = (step: number): number =>
      changes.filter((time) => Math.abs((time - from) / step - Math.round((time - from) / step)) < SLACK).length /
      changes.length;
    const exact = steps.slice(0, 2).find((step) => changes.length === 0 || shareOnEdges(step) === 1);
    const isWasteful = columnsOf(steps[0]) < MOST * room && shareOnEdges(steps[0]) < MOST;
    this.step = exact ?? Math.min(steps[0], ...(isWasteful ? fitting(OTHER_STEPS) : []));
    this.columns = Math.min(room, columnsOf(this.step));
  }

  /** Visits the columns that a stretch of time touches. */
  eachColumn(start: Time, end: Time, visit: (column: number) => void): void {
    const [from, to] = [Math.max(start, this.from), Math.min(end, this.to)];
    if (from >= to) return;
    const first = Math.min(this.columns - 1, Math.floor(this.positionOf(from) + SLACK));
    const last = Math.min(this.columns, Math.ceil(this.positionOf(to) - SLACK)) - 1;
    for (let column = first; column <= Math.max(first, last); column++) visit(column);
  }

  /** Each time starts above the column that starts at it. */
  labels(): string {
    const end = String(this.to);
    let text = '';
    for (let column = 0; column < this.columns; column += 10) {
      const label = String(this.timeOf(column));
      const hasRoom = text.length < column && column + label.length < this.columns;
      if (column === 0 || hasRoom) text = text.padEnd(column) + label;
    }
    return `${text.padEnd(this.columns - 1)} ${end}`;
  }

  private positionOf(time: Time): number {
    return (time - this.from) / this.step;
  }

  private timeOf(column: number): Time {
    const time = Number((this.from + column * this.step).toPrecision(14));
    return column > 0 && Math.abs(time) < this.step * SLACK ? 0 : time;
  }
}
