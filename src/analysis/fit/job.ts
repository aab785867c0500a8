import { fail } from '../../core/diagnostic.js';
import { counted, listed } from '../../core/text.js';
import type { LoadedFile } from '../../load/settings.js';
import { brief } from '../../trace/text-digits.js';
import type { Scenario } from '../evaluator.js';
import { Runs, type Job } from '../job.js';
import { failureNotes } from '../notes.js';
import { requireCount } from '../prepare.js';
import { Stopped, together, type Work } from '../work.js';
import { describeFit, unpredictedNotes } from './describe.js';
import { Fitting } from './fitting.js';
import { foldsOf, heldOutSplit, type Split } from './held-out.js';
import { errorOf, type Compared } from './likelihood.js';
import { withDeclaredFit, type FitOptions } from './options.js';
import { readData } from './participants.js';
import { RecoveryStudy } from './recovery.js';
import type { FitResult, FittedCurve, ModelFit } from './result.js';
import { requireEnough, setUpFit, type FitSetup, type Unit } from './setup.js';
import { bestOf, compareFits, prepareVariants } from './variants.js';

export function fitJob(files: readonly LoadedFile[], given: FitOptions = {}): Job<FitResult> {
  const options = { ...withDeclaredFit(files[0], given), ...(files.length > 1 && { free: given.free }) };
  const variants = prepareVariants(files, options);
  const isPlanned = checkUsage(options, variants.length);
  const data = readData(variants[0], options);
  const [scenarios, runs] = [[] as Scenario[], new Runs()];
  const studies = variants.map((prepared, i) => {
    const setup = setUpFit(prepared, data, i === 0 ? options : { ...options, onWarning: undefined }, scenarios);
    return new ModelStudy({ ...setup, variant: prepared.variant }, options, runs);
  });
  requireSameData(studies.map(({ fitting }) => fitting));
  const [{ fitting: first }] = studies;
  if (
    isPlanned &&
    options.noise === undefined &&
    !first.setup.isRandom &&
    first.compared.some(({ kind }) => kind !== 'chance')
  ) {
    fail('bad-design', 'Without data, nothing tells how noisy the observations are.', {
      suggestion: 'Give their standard deviation with --noise.',
    });
  }
  let [current, finished] = [studies[0], 0];
  let recovery: RecoveryStudy | undefined;

  function* work(): Work<FitResult> {
    let interrupted = false;
    try {
      for (current of isPlanned ? [] : studies) {
        yield* current.work();
        finished++;
      }
      if (options.recover) {
        const { fitting } = bestOf(studies.map((study) => ({ ...study.result(), fitting: study.fitting })));
        yield* (recovery = new RecoveryStudy(fitting, options, runs)).work();
      }
    } catch (thrown) {
      if (!(thrown instanceof Stopped) || !(first.best ? first.best.cost < Infinity : recovery?.done)) throw thrown;
      interrupted = true;
    }
    const fits = studies
      .filter(({ fitting }) => isPlanned || (fitting.best?.cost ?? Infinity) < Infinity)
      .map((study) => study.result());
    const best = bestOf(fits);
    const recovered = recovery?.done ? recovery.result() : undefined;
    const named = fits.flatMap(({ variant, notes }) =>
      notes.map((note) => (variant ? { ...note, message: `In ${variant}: ${note.message}` } : note)),
    );
    const nothing = { n: 0, parameters: [], states: [], observations: [] };
    return {
      ...{ version: 1, ...runs.count, seed: first.setup.seed, ...best, ...(isPlanned && nothing) },
      ...(fits.length > 1 && { variants: compareFits(fits) }),
      ...(recovered && { recovery: recovered.recovery }),
      notes: [
        ...(isPlanned ? [] : named),
        ...(recovered?.notes ?? []),
        ...failureNotes(runs.count, 'The fit avoided those points.'),
      ],
      ...(interrupted && { interrupted }),
    };
  }

  const status = (made: number): ReturnType<Job<unknown>['status']> => {
    const { best, minimum } = current.fitting;
    const share = (finished + (recovery?.done ?? (minimum ? 0.5 : 0))) / (studies.length + (options.recover ?? 0));
    const doing = recovery ? counted(recovery.done, 'data set') : best && `lowest cost ${brief(best.cost, 6)}`;
    return { share: Math.min(1, share), detail: [counted(made, 'run'), doing].filter(Boolean).join(', ') };
  };
  return { scenarios, work: work(), status };
}

/** Tells whether this is a recovery without data. */
function checkUsage(options: FitOptions, variants: number): boolean {
  const { data = [], targets = [], each = [], recover, noise, observe } = options;
  requireCount('starts', options.starts, 0);
  requireCount('folds', options.folds, 2);
  requireCount('recover', recover, 2);
  if (noise !== undefined && !(noise >= 0))
    fail('bad-design', 'The noise is a standard deviation, and cannot be below 0.');
  if (!recover && (noise !== undefined || options.truth || observe || options.times))
    fail('bad-usage', '--truth, --noise, --observe and --times need --recover.');
  if (each.length > 0 && targets.length > 0)
    fail('bad-design', 'A target belongs to no participant, so it cannot be fitted together with --each.');
  if (data.length + targets.length > 0) {
    return observe || options.times
      ? fail('bad-usage', 'The data say what is observed and when, so leave out --observe and --times.')
      : false;
  }
  if (!observe) {
    fail('no-data', 'There is nothing to fit the model to.', {
      suggestion: recover
        ? 'Give --data, or say what would be observed, as in: --observe mood --times 1:14:1 --noise 0.1'
        : 'Give observations with --data FILE, or a --target for a measure.',
    });
  }
  if (variants > 1) fail('bad-usage', 'Without data there is nothing to compare variants on.');
  return true;
}

function requireSameData([first, ...others]: readonly Fitting[]): void {
  const statesOf = ({ compared }: Fitting): string =>
    listed([...new Set(compared.map(({ state }) => state))].sort(), 20);
  const other = others.find((each) => statesOf(each) !== statesOf(first));
  if (!other) return;
  const [one, two] = [first, other].map((each) => `${each.setup.variant} explains ${statesOf(each)}`);
  fail('different-data', `Models can be compared only on the same data, but ${one}, and ${two}.`, {
    suggestion: 'Leave a column out with --column NAME=ignore.',
  });
}

/** All that is done with one model: its fit, its curves, and its errors on what it has not seen. */
class ModelStudy {
  readonly fitting: Fitting;
  private readonly split: Split;
  private readonly folds?: ReturnType<typeof foldsOf>;
  private heldOut: Compared[] = [];
  private validated: Compared[] = [];
  private curves: FittedCurve[] = [];

  constructor(
    private readonly setup: FitSetup,
    private readonly options: FitOptions,
    private readonly runs: Runs,
  ) {
    this.split = heldOutSplit(setup.units, options);
    this.folds = options.folds ? foldsOf(setup, this.split.fitted, options.folds) : undefined;
    for (const { fitted } of [this.split, ...(this.folds?.splits ?? [])]) requireEnough(setup, fitted);
    this.fitting = new Fitting(setup, this.split.fitted, runs);
  }

  *work(): Work<void> {
    const { fitting } = this;
    yield* fitting.estimate(fitting.start, this.options.starts);
    yield* fitting.assess();
    this.curves = (yield* together(this.setup.units.map((unit) => this.curvesOf(unit)))).flat();
    this.heldOut = yield* fitting.predict(this.split.heldOut);
    this.validated = (yield* together(this.folds?.splits.map((split) => this.validate(split)) ?? [])).flat();
  }

  private *curvesOf(unit: Unit): Work<FittedCurve[]> {
    const { participant, curves } = unit;
    if (!curves) return [];
    const [numbers] = yield* this.fitting.numbersAt({ ...unit, scenario: curves.scenario }, [
      this.fitting.estimatesFor(participant),
    ]);
    let next = 0;
    return curves.series.map(({ label, times }) => {
      const values = times.map(() => numbers?.[next++] ?? NaN).map((value) => (Number.isFinite(value) ? value : null));
      return { ...(participant !== undefined && { participant }), state: label, times, values };
    });
  }

  /** A fold's fit starts where the whole one did, so that it knows nothing of what it must predict. */
  private *validate({ fitted, heldOut }: Split): Work<Compared[]> {
    const fitting = new Fitting(this.setup, fitted, this.runs);
    yield* fitting.estimate(fitting.start, this.options.starts);
    return yield* fitting.predict(heldOut);
  }

  result(): ModelFit {
    const { folds, validated, fitting } = this;
    const fit = describeFit(fitting, this.heldOut);
    const predicted = validated.filter(({ output }) => Number.isFinite(output));
    return {
      ...fit,
      ...(folds &&
        predicted.length > 0 && {
          crossValidation: { folds: folds.splits.length, by: folds.by, ...errorOf(predicted, fitting.noise) },
        }),
      curves: this.curves,
      notes: [...fit.notes, ...unpredictedNotes(validated)],
    };
  }
}
