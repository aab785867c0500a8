import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_LIMITS, limitFlag, type Limits } from '../core/limits.js';

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function parseNumber(text: string): number {
  if (DECIMAL.test(text.trim()) && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number, such as 20 or 0.5.');
}

/** A whole number from 1. */
export function parseCount(text: string): number {
  return parseWhole(text, 1);
}

function parseWhole(text: string, lowest: number): number {
  if (DECIMAL.test(text.trim()) && Number.isSafeInteger(Number(text)) && Number(text) >= lowest) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, ${lowest} or more.`);
}

export function parsePositive(text: string): number {
  if (parseNumber(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be more than 0.');
}

/** The parser of a flag that may be given several times. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: readonly T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function untilOption(): Option {
  return new Option('--until <time>', "end at this time rather than at the model's own end").argParser(parseNumber);
}

export function seedOption(description = 'the seed of every random draw (default: 1)'): Option {
  return new Option('--seed <n>', description).argParser((text) => parseWhole(text, 0));
}

const LIMIT_HELP: Record<keyof Limits, string> = {
  nesting: 'depth of brackets, formulas and terms',
  fileSize: 'megabytes in one input file',
  expansion: 'members of a sort, or bindings of a rule',
  atoms: 'atoms that hold at one time',
  rounds: 'rounds of instantaneous rules at one time',
};

const LIMITS = Object.keys(LIMIT_HELP) as (keyof Limits)[];

/** Adds `--max-nesting` and its like. `limitsOf` reads them. */
export function withLimits(command: Command, limits: readonly (keyof Limits)[] = LIMITS): Command {
  for (const limit of limits) {
    const option = new Option(`${limitFlag(limit)} <n>`, `${LIMIT_HELP[limit]} (default: ${DEFAULT_LIMITS[limit]})`);
    command.addOption(option.argParser(limit === 'fileSize' ? parsePositive : parseCount).helpGroup('Limits:'));
  }
  return command;
}

/** The limits that the flags set. */
export function givenLimits(flags: object): Partial<Limits> {
  const given = flags as Record<string, number | undefined>;
  const entries = LIMITS.map((limit) => [limit, given[`max${limit[0].toUpperCase()}${limit.slice(1)}`]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function limitsOf(flags: object): Limits {
  return { ...DEFAULT_LIMITS, ...givenLimits(flags) };
}

/** Ends a command's help with whole command lines. */
export function withExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}
