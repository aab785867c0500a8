import type { Command } from 'commander';
import { warning } from '../core/diagnostic.js';
import { report } from './output.js';

/**
 * Warns wherever a flag that is given again loses its earlier value. The later value stands, since scripts put their
 * own flags after a list of usual ones. A flag whose parser gathers its values loses none, and draws no warning.
 */
export function warnOfRepeats(command: Command): void {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    const texts: string[] = [];
    let before: unknown;
    command.on(`option:${option.name()}`, (text: string) => {
      const now: unknown = command.getOptionValue(option.attributeName());
      if (texts.length > 0 && !keeps(now, before)) {
        const name = (given: string): string => String(given).split('=')[0].trim();
        const earlier = texts.findLast((other) => name(other) === name(text)) ?? texts.at(-1);
        const message = `${option.long} ${text} replaces ${option.long} ${earlier}, which has no effect.`;
        report([warning('repeated-flag', message, { suggestion: 'Leave one of them out.' })]);
      }
      texts.push(text);
      before = now;
    });
  }
}

/** Whether a flag's value still holds all of an earlier one: the same value, a longer list, or more names. */
function keeps(now: unknown, before: unknown): boolean {
  if (typeof now !== 'object' || typeof before !== 'object' || !now || !before) return now === before;
  return Object.entries(before).every(([key, value]) => keeps((now as Record<string, unknown>)[key], value));
}
