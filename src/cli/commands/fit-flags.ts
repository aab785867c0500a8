import { Option, type Command } from 'commander';
import type { FitTarget } from '../../analysis/fit/options.js';
import { fail } from '../../core/diagnostic.js';
import type { FitOptions } from '../../library/fit.js';
import type { Settings } from '../../model/experiment.js';
import { analysisOptionsOf, byName, parseVariant, withAnalysisFlags, type AnalysisFlags } from '../analysis.js';
import { parseCount, parseNumber, repeated } from '../flags.js';
import { traceOptionsOf } from '../trace-options.js';
import { splitList, splitName, valuesOf } from './experiment-values.js';

type Amount = readonly [name: string, amount: number];

export interface FitFlags
  extends
    AnalysisFlags,
    Pick<FitOptions, 'each' | 'starts' | 'holdOut' | 'holdOutAfter' | 'folds' | 'noise' | 'observe' | 'times'> {
  readonly data?: readonly string[];
  readonly target?: readonly FitTarget[];
  readonly scale?: readonly (Amount | 'auto')[];
  readonly weight?: readonly Amount[];
  readonly chance?: readonly (readonly [string, string])[];
  readonly variant?: readonly (readonly [string, Settings])[];
  readonly recover?: number | true;
  readonly truth?: readonly Amount[];
}

const USUAL_DATA_SETS = 100;

function parseAmount(text: string): Amount {
  const [name, amount] = splitName(text, 'NAME=NUMBER');
  return [name, parseNumber(amount)];
}

/** `top=298` or `top=298+-10` */
function parseTarget(text: string): FitTarget {
  const [name, amounts] = splitName(text, 'MEASURE=VALUE, or with its standard error as MEASURE=VALUE+-ERROR');
  const [value, error] = amounts.split(/\+\/?-|±/).map(parseNumber);
  return { name, value, error };
}

/** `lapse=risk`, or `lapse` where the model's own `lapse` is the probability. */
function parseChance(text: string): [string, string] {
  return text.includes('=') ? splitName(text, 'OBSERVED=STATE') : [text.trim(), text.trim()];
}

function parseTimes(text: string): number[] {
  return splitList(text)
    .flatMap(valuesOf)
    .map((time) => parseNumber(String(time)));
}

export function withFitFlags(command: Command): Command {
  const recover = new Option(
    '--recover [n]',
    `simulate and fit this many data sets, and report bias and coverage (default: ${USUAL_DATA_SETS})`,
  );
  command
    .optionsGroup('What to fit to:')
    .option('--data <file>', 'observations, with a trace for each participant (repeatable)', repeated(String))
    .option(
      '--target <name=value>',
      'a value for a measure, or a share for a property; 298+-10 gives its error (repeatable)',
      repeated(parseTarget),
    )
    .option(
      '--measure <name=expression>',
      'a measure for a target, such as "top = peak of ill" (repeatable)',
      repeated(String),
    )
    .option(
      '--scale <state=size>',
      "divide a state's residuals by this; auto estimates each state's noise (repeatable)",
      repeated((text) => (text === 'auto' ? text : parseAmount(text))),
    )
    .option(
      '--weight <state=weight>',
      "multiply a state's squared residuals by this (repeatable)",
      repeated(parseAmount),
    )
    .option(
      '--chance <observed=state>',
      'the state whose value is the probability of an observed truth value (repeatable)',
      repeated(parseChance),
    )
    .optionsGroup('How to fit:')
    .option('--each <name>', 'fit this free parameter for each participant (repeatable)', repeated(String))
    .option('--starts <n>', 'further starts, from across the ranges', (text) =>
      text.trim() === '0' ? 0 : parseCount(text),
    )
    .option(
      '--variant <name:settings>',
      'a variant to compare, such as "fixed: rate=0.5" (repeatable)',
      repeated(parseVariant),
    )
    .optionsGroup('Checks:')
    .option(
      '--hold-out <participant>',
      'fit without this participant, and report the error on them (repeatable)',
      repeated(String),
    )
    .option('--hold-out-after <time>', 'likewise, the observations after this time', parseNumber)
    .option('--folds <n>', 'cross-validate, over participants or over stretches of time', parseCount)
    .addOption(recover.argParser(parseCount))
    .option(
      '--truth <name=value>',
      'for --recover, a true value (default: the estimate; repeatable)',
      repeated(parseAmount),
    )
    .option('--noise <sd>', "for --recover, the noise's standard deviation (default: the residuals')", parseNumber)
    .option(
      '--observe <state>',
      'for --recover without data, a state that would be observed (repeatable)',
      repeated(String),
    )
    .option('--times <list>', 'and when, as A,B,C or FROM:TO:STEP', parseTimes);
  return withAnalysisFlags(
    command,
    'runs to average at each point of a model that draws (default: 20, or 100 for truth values)',
  );
}

export function fitOptionsOf(flags: FitFlags): FitOptions {
  const { data, each, starts, holdOut, holdOutAfter, folds, noise, observe, times, scale, recover } = flags;
  const sizes = scale?.filter((each) => each !== 'auto');
  if (scale?.includes('auto') && sizes?.length)
    fail('bad-usage', '--scale auto estimates every scale, so it goes with no other --scale.');
  return {
    ...analysisOptionsOf(flags),
    ...{ data, each, starts, holdOut, holdOutAfter, folds, noise, observe, times, targets: flags.target },
    reading: traceOptionsOf(flags),
    scales: scale?.includes('auto') ? 'auto' : byName('--scale', sizes),
    weights: byName('--weight', flags.weight),
    chances: byName('--chance', flags.chance),
    variants: byName('--variant', flags.variant),
    truth: byName('--truth', flags.truth),
    recover: recover === true ? USUAL_DATA_SETS : recover,
  };
}
