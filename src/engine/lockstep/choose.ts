import type { Resolution } from '../../core/time.js';
import type { Model } from '../../model/model.js';
import type { SimulationOptions } from '../options.js';
import type { Program } from '../program.js';
import type { CompiledRule } from '../query/compile-rule.js';
import { Departure, Setbacks } from './departure.js';
import { partitionOf, type Partition } from './partition.js';
import { planOf, type Plan } from './plan.js';
import { groupsIn } from './rule-graph.js';
import { surveyOf, type Signature, type Survey } from './survey.js';

/** Runs that agree in their survey share what is planned and learned. */
interface Known {
  readonly setbacks: Setbacks;
  partition?: Partition;
  plan?: Plan;
}

const KNOWN = new WeakMap<
  Program,
  { readonly looping: readonly CompiledRule[]; readonly bySurvey: Map<string, Known> }
>();

/** Chooses what one run does in lockstep, and chooses again when that has not worked. */
export class Choice {
  /** Why nothing of this run is in lockstep any more. */
  abandoned: string | undefined = undefined;

  private constructor(
    private readonly program: Program,
    private readonly model: Model,
    readonly survey: Survey,
    private readonly known: Known,
  ) {}

  /** There is none if no rule feeds itself from step to step, or if someone listens to every firing. */
  static for(
    program: Program,
    model: Model,
    resolution: Resolution,
    options: SimulationOptions,
    fed: readonly Signature[] = [],
  ): Choice | undefined {
    if (options.onFiring) return undefined;
    if (!KNOWN.has(program)) {
      const looping = groupsIn(program.rules).flatMap(({ rules, isLoop }) => (isLoop ? rules : []));
      KNOWN.set(program, { looping, bySurvey: new Map() });
    }
    const { looping, bySurvey } = KNOWN.get(program)!;
    const survey = surveyOf(program, looping, model, resolution, options, fed);
    if (!survey) return undefined;
    let key = survey.paces.join();
    for (const [{ id }, lasts] of survey.given) key += lasts ? ` ${id}` : ` ${id}~`;
    for (const { id } of survey.recorded) key += `,${id}`;
    for (const state of survey.supplied) key += `;${state}`;
    if (!bySurvey.has(key)) bySurvey.set(key, { setbacks: new Setbacks() });
    return new Choice(program, model, survey, bySurvey.get(key)!);
  }

  get partition(): Partition {
    return (this.known.partition ??= partitionOf(this.program, this.survey, this.known.setbacks));
  }

  plan(): Plan | undefined {
    const { program, model, survey, known } = this;
    while (this.abandoned === undefined && this.partition.steppers.length > 0) {
      try {
        return (known.plan ??= planOf(program, model, survey, this.partition, known.setbacks));
      } catch (problem) {
        if (!(problem instanceof Departure)) throw problem;
        this.learnFrom(problem);
      }
    }
    return undefined;
  }

  learnFrom({ learn, message }: Departure): void {
    const { known } = this;
    const { count } = known.setbacks;
    learn?.(known.setbacks);
    if (known.setbacks.count === count) return void (this.abandoned = message);
    known.partition = known.plan = undefined;
  }
}
