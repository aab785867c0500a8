import { positionOf } from '../../core/diagnostic.js';
import { counted, wrapWords } from '../../core/text.js';
import type { Profile, ProfilePart } from '../../library/profile.js';
import { paint, print, terminalWidth } from '../output.js';

export { profileModels } from '../../library/profile.js';

const LEAST_SHARE = 0.01;
const ADVICE_INDENT = ' '.repeat(18);

export function printProfile({ seconds, parts }: Profile): void {
  const line = (part: Pick<ProfilePart, 'share' | 'seconds'>, text: string): void =>
    print(`${(100 * part.share).toFixed(0).padStart(4)}%${part.seconds.toFixed(3).padStart(9)} s  ${text}`);
  print(paint('bold', `The run took ${seconds.toFixed(3)} s, with the cost of timing it:`));
  for (const part of parts.filter(({ share }) => share >= LEAST_SHARE)) {
    const { name, span, instants, isInStep, advice } = part;
    const place = span ? ` [${span.source.name}:${positionOf(span).line}]` : '';
    const often = instants ? `, ${isInStep ? 'in step ' : ''}at ${counted(instants, 'instant')}` : '';
    line(part, `${name}${often}${place}`);
    for (const text of advice.flatMap((each) =>
      wrapWords(each, Math.max(50, terminalWidth() ?? 110) - ADVICE_INDENT.length),
    ))
      print(ADVICE_INDENT + text);
  }
  const small = parts.filter(({ share }) => share < LEAST_SHARE);
  const share = small.reduce((sum, part) => sum + part.share, 0);
  if (small.length > 0) line({ share, seconds: share * seconds }, `${small.length} more`);
}
