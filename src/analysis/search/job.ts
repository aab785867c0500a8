import { fail, LeadstoError } from '../../core/diagnostic.js';
import { abridgedList, counted } from '../../core/text.js';
import type { LoadedFile } from '../../load/settings.js';
import type { AnalysisItem } from '../../model/analysis.js';
import type { Settings } from '../../model/experiment.js';
import type { Trace } from '../../trace/trace.js';
import { outlineOf } from '../../ttl/outline.js';
import { refusalsOf } from '../../ttl/refusals.js';
import { mayDraw } from '../chance.js';
import { Evaluator, type Scenario } from '../evaluator.js';
import { settingsAtShares, type FreeRequest } from '../free.js';
import type { Job } from '../job.js';
import { failureNotes, type Note } from '../notes.js';
import { declaredAnalysis, prepare, readNamed, refuseRepeats, requireCount, requireFree } from '../prepare.js';
import type { AnalysisOptions, Prepared } from '../prepare.js';
import { sobolPoints } from '../sobol-sequence.js';
import { Stopped, type Work } from '../work.js';
import { boundariesOf, cutShortStretches, Plane, scanLine } from './boundary.js';
import { fails, hunt, nearestOf, simplify } from './falsify.js';
import { inputChanges, type InputOptions } from './inputs.js';
import type { Boundaries, Falsification, Searched, SearchResult } from './result.js';
import { Space, type Tried } from './space.js';
import { distanceOf } from './trial.js';

export interface SearchOptions extends Omit<AnalysisOptions, 'measures' | 'properties'>, InputOptions {
  /** The property for which to find a failing run. */
  readonly falsify?: string;
  /** The property for which to find where the verdict flips. */
  readonly boundary?: string;
  /** The most runs to make. 2,000 unless given. */
  readonly budget?: number;
  /** For a boundary in a parameter of the property: the recorded traces on which it has to hold. Nothing is run. */
  readonly traces?: readonly (Trace | string)[];
}

const USUAL_BUDGET = 2000;
/** The first points of a scan. A recorded trace may be long, and a deadline seldom has more than one boundary. */
const SCAN = { model: 65, recorded: 17 };

/** A search that has passed every check. */
interface Search {
  readonly property: string;
  readonly prepared: Prepared;
  readonly scenario: Scenario;
  readonly space: Space;
  readonly hasChance: boolean;
  readonly options: SearchOptions;
}

export function searchJob(file: LoadedFile, given: SearchOptions = {}): Job<SearchResult> {
  const search = setUp(file, withDeclared(file, given));
  const { space, options } = search;
  const isFalsifying = options.falsify !== undefined;
  // A boundary seldom takes the whole budget.
  const expected = isFalsifying
    ? space.budget
    : space.dimensions.length === 1
      ? 80 * space.repeat
      : 0.65 * space.budget;
  let [seen, least] = [0, Infinity];
  return {
    scenarios: [search.scenario],
    work: isFalsifying ? falsify(search) : findBoundaries(search),
    status(made) {
      for (const { judged } of space.tried.slice(seen, (seen = space.tried.length)))
        if (judged) least = Math.min(least, distanceOf(judged));
      const nearest = isFalsifying && least < Infinity ? `, least margin ${Number(least.toPrecision(3))}` : '';
      return {
        share: made / Math.min(space.budget, Math.max(expected, made * 1.1)),
        detail: counted(made, 'run') + nearest,
      };
    },
  };
}

/** A property that is named here stands by itself, unless a declaration is named too or is about the same. */
function withDeclared(file: LoadedFile, given: SearchOptions): SearchOptions {
  const isAsked = given.falsify !== undefined || given.boundary !== undefined;
  const isSame = (kind: 'falsify' | 'boundary', items: readonly AnalysisItem[] = []): boolean =>
    items.some(({ name }) => name === given[kind]);
  const declared =
    isAsked && given.name === undefined
      ? file.analyses?.find(({ lines }) => isSame('falsify', lines.falsify) || isSame('boundary', lines.boundary))
      : declaredAnalysis(file, 'search', given.name);
  const lines = declared?.lines ?? {};
  const ranges = (items?: readonly AnalysisItem[]): FreeRequest[] | undefined =>
    items?.map(({ name, span, numbers: [low, high] }) => ({ name, span, low, high }));
  const second = [...(lines.falsify ?? []), ...(lines.boundary ?? [])][1];
  if (second)
    fail('bad-design', 'A search is about one property.', { span: second.span, suggestion: 'Declare another search.' });
  return {
    ...given,
    ...(!isAsked && { falsify: lines.falsify?.[0].name, boundary: lines.boundary?.[0].name }),
    name: declared?.name,
    budget: given.budget ?? lines.budget?.[0].numbers[0],
    shift: given.shift ?? ranges(lines.shift),
    scale: given.scale ?? ranges(lines.scale),
    pulse: given.pulse ?? ranges(lines.pulse),
    pulses: given.pulses ?? lines.pulses?.[0].numbers[0],
    lasting: given.lasting ?? lines.lasting?.[0].numbers[0],
    traces: given.traces ?? lines.trace?.map(({ name }) => name),
  };
}

function setUp(loaded: LoadedFile, options: SearchOptions): Search {
  const { falsify, boundary, budget = USUAL_BUDGET, traces = [] } = options;
  const property = falsify ?? boundary;
  if (property === undefined || (falsify !== undefined && boundary !== undefined)) {
    fail('bad-design', 'A search either falsifies a property or finds its boundary.', {
      suggestion: 'Give --falsify PROPERTY or --boundary PROPERTY, or declare a search in the file.',
    });
  }
  const isRecorded = traces.length > 0;
  const hasInputs = [options.inputs, options.shift, options.scale, options.pulse].some((list) => list?.length);
  if (isRecorded && (falsify !== undefined || hasInputs)) {
    fail(
      'bad-design',
      'Recorded traces serve only for the boundary in a parameter of a property, and take no inputs.',
      {
        suggestion: 'To feed a trace to the model, give it with --input.',
      },
    );
  }
  requireCount('The budget', budget);
  requireCount('The number of pulses', options.pulses);
  const file = options.name === undefined ? { ...loaded, analyses: [] } : loaded;
  const prepared = prepare('search', file, { ...options, measures: [], properties: [property] }, isRecorded);
  const { free, recipe, seed, repeat = 1 } = prepared;
  const checked = [...loaded.properties, ...(options.check?.properties ?? [])].filter(({ name }) => name === property);
  const refusals = refusalsOf(checked, [], { settings: recipe.settings, varied: free.map(({ name }) => name) });
  if (refusals.length > 0) throw new LeadstoError(refusals);

  const [model] = prepared.file.models;
  const changes = isRecorded ? [] : inputChanges(options, model, prepared.inputs);
  const dimensions = [...free, ...changes.flatMap((change) => change.dimensions)];
  refuseRepeats(
    dimensions.map(({ name }) => name),
    'dimension',
  );
  // A free parameter may open a delay's range, so each is given a value unlike the others'.
  const hasChance = !isRecorded && mayDraw(model, settingsAtShares(free, sobolPoints(1, free.length, seed)[0]));
  if (boundary !== undefined || !hasChance) requireFree({ free: dimensions, file: prepared.file });
  if (boundary !== undefined && dimensions.length > 2) {
    fail('bad-design', `A boundary is found in one or two dimensions, and here there are ${dimensions.length}.`, {
      suggestion: 'Fix the others with --set.',
    });
  }
  const space = new Space(dimensions, seed, hasChance ? repeat : 1, budget);
  const least = boundary === undefined ? 1 : 2 ** dimensions.length;
  if (space.left < least) fail('bad-design', `A budget of ${counted(budget, 'run')} is too small for this search.`);
  const { signatures } = outlineOf(checked[0]);
  const inputs = isRecorded
    ? traces.flatMap((each) => readNamed(each, file, options, { signatures }))
    : prepared.inputs;
  const scenario = { recipe, inputs, probes: [], trial: { changes, isRecorded } };
  return { property, prepared, scenario, space, hasChance, options };
}

/** Tells whether the user stopped the work. */
function* untilStopped(work: Work<void>, space: Space): Work<boolean> {
  try {
    yield* work;
  } catch (thrown) {
    if (thrown instanceof Stopped && space.tried.length > 0) return true;
    throw thrown;
  }
  const { runs, failed, firstFailure } = space.runs.count;
  if (failed === runs) fail('failed-runs', `Every run went wrong. The first: ${firstFailure?.message}`);
  return false;
}

function sharedOf(
  { property, space }: Search,
  notes: readonly (Note | false)[],
  interrupted: boolean,
): Omit<Searched, 'version'> {
  return {
    ...{ property, ...space.runs.count, ...(interrupted && { interrupted }) },
    ranges: space.dimensions.map(({ name, low, high, start }) => ({ name, low, high, start })),
    notes: [
      ...notes.filter((note) => note !== false),
      ...failureNotes(space.runs.count, 'They count as neither verdict.'),
    ],
    tried: space.tried.map(({ values, seed, judged }) => ({
      values,
      seed,
      holds: judged?.holds ?? null,
      margin: marginOf(judged),
    })),
  };
}

function marginOf(judged: Tried['judged']): number | null {
  return judged && !Number.isNaN(judged.margin) ? judged.margin : null;
}

function* falsify(search: Search): Work<Falsification> {
  const { space, prepared, scenario, hasChance, options } = search;
  const failure = (): Tried | undefined =>
    space.tried.find(fails) ?? space.tried.find(({ judged }) => judged?.cutShort);
  let simplest: Tried | undefined;
  function* work(): Work<void> {
    yield* hunt(space, hasChance && prepared.repeat === undefined);
    const found = failure();
    if (found) yield* simplify(space, found, (simpler) => (simplest = simpler));
  }
  const interrupted = yield* untilStopped(work(), space);
  const found = simplest ?? failure();
  const { values, seed, judged } = found ?? nearestOf(space.tried);
  const all = Object.entries(space.settingsOf(values));
  const parameters = [...prepared.file.parameters, ...(options.check?.parameters ?? [])];
  const isMoved = ([name, value]: [string, unknown]): boolean =>
    parameters.find((each) => each.name === name)?.value !== value;
  const moved: Settings = Object.fromEntries(all.slice(0, prepared.free.length).filter(isMoved));
  const inputs: Settings = Object.fromEntries(all.slice(prepared.free.length));
  const judgedRuns = space.tried.flatMap((tried) => tried.judged ?? []);
  const notes = [
    !!judged?.cutShort && {
      code: 'cut-short',
      message: 'It fails only because the run ends while something is still due. No other failure was found.',
    },
    !found &&
      judgedRuns.every(({ vacuous }) => vacuous) && {
        code: 'vacuous',
        message: 'It held vacuously in every run, so the search never put it to the test.',
      },
    !found &&
      judgedRuns.length > 1 &&
      new Set(judgedRuns.map(distanceOf)).size === 1 && {
        code: 'flat-margin',
        message: 'The margin was the same in every run, so it gave no guidance. A property that compares values does.',
      },
  ];
  const request = { scenario: 0, settings: { ...moved, ...inputs }, seed };
  return {
    ...{ version: 1, found: !!found, settings: { ...scenario.recipe.settings, ...moved }, inputs, seed },
    ...{ margin: marginOf(judged), ...(Number.isFinite(judged?.timeMargin) && { timeMargin: judged?.timeMargin }) },
    cutShort: !!judged?.cutShort,
    ...sharedOf(search, notes, interrupted),
    trace: found && new Evaluator([scenario]).replay(request, options.onWarning),
  };
}

function* findBoundaries(search: Search): Work<Boundaries> {
  const { space, scenario, hasChance, prepared } = search;
  const plane = space.dimensions.length === 2 ? new Plane(space) : undefined;
  const work = plane?.scan() ?? scanLine(space, scenario.trial?.isRecorded ? SCAN.recorded : SCAN.model);
  const interrupted = yield* untilStopped(work, space);
  const found = plane ? [] : boundariesOf(space);
  const judged = space.tried.flatMap((tried) => tried.judged ?? []);
  const { repeat = 1, seed } = prepared;
  const whereCutShort = plane
    ? `In ${judged.filter(({ cutShort }) => cutShort).length} of the points`
    : `With ${space.dimensions[0].name} ${abridgedList(cutShortStretches(space).map(([low, high]) => `from ${low} to ${high}`))},`;
  const notes = [
    hasChance && {
      code: 'chance',
      message:
        repeat > 1
          ? `The model has random draws. The property counts as holding where it holds under all of ${repeat} seeds.`
          : `The model has random draws, and this is the boundary under seed ${seed} alone. Ask for more with --repeat.`,
    },
    !interrupted &&
      found.some(({ isNarrow }) => !isNarrow) && {
        code: 'wide-boundary',
        message:
          space.left > 0
            ? 'Runs that went wrong keep a boundary wide.'
            : 'The budget ran out before every boundary was narrow.',
      },
    judged.some(({ vacuous }) => vacuous) && {
      code: 'vacuous',
      message: `In ${judged.filter(({ vacuous }) => vacuous).length} of the points it holds only vacuously.`,
    },
    judged.some(({ cutShort }) => cutShort) && {
      code: 'cut-short',
      message: `${whereCutShort} it fails only because the trace ends while something is still due.`,
    },
  ];
  const boundaries = found.map(({ low, high, holds }) => ({ low, high, holds }));
  return { version: 1, ...(plane ? plane.region() : { boundaries }), ...sharedOf(search, notes, interrupted) };
}
