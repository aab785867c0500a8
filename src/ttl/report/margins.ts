import type { Margins } from '../result.js';

function written(number: number): string {
  return Number.isFinite(number) ? String(Number(number.toPrecision(6))) : number > 0 ? '∞' : '-∞';
}

/** `margin 0.25, 1.5 to spare`. It is empty if no margins were asked for. */
export function describeMargins({ margin, timeMargin }: Partial<Margins>): string {
  if (margin === undefined) return '';
  const ofValues = margin === null ? 'no margin' : `margin ${written(margin)}`;
  if (timeMargin === undefined || timeMargin === null || timeMargin === Infinity) return ofValues;
  const late = timeMargin === -Infinity ? 'no later deadline would do' : `${written(-timeMargin)} too late`;
  const inTime = timeMargin >= 0 ? `${written(timeMargin)} to spare` : late;
  return Number.isFinite(margin) ? `${ofValues}, ${inTime}` : inTime;
}
