// The models that one fit compares: each file under each variant's settings.
import { least, min, sum } from 'd3';
import { fail } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { checkable } from '../../experiment/plan-properties.js';
import type { LoadedFile } from '../../load/settings.js';
import { declaredAnalysis, freeRequests, prepare, refuseRepeats, requireFree, type Prepared } from '../prepare.js';
import type { FitOptions } from './options.js';
import type { ComparedVariant, ModelFit } from './result.js';

/** A parameter that only some of the files have is free, or set, in those. */
export function prepareVariants(
  files: readonly LoadedFile[],
  options: FitOptions,
): (Prepared & { readonly variant?: string })[] {
  const given = Object.entries(options.variants ?? {});
  // One variant alone is compared with the model as it is.
  const variants = given.length > 1 ? given : [[given.length > 0 ? 'base' : '', {}] as const, ...given];
  const stems = files.map(({ sources }) => sources[0].name.replace(/^.*\/|\.\w+$/g, ''));
  const has = (file: LoadedFile, name: string): boolean => file.parameters.some((each) => each.name === name);
  const all = files.flatMap((file, i) => {
    const isFor = (name: string): boolean => has(file, name) || !files.some((other) => has(other, name));
    const stem = new Set(stems).size === files.length ? stems[i] : file.sources[0].name;
    const name = declaredAnalysis(file, 'fit') && options.name;
    const free = freeRequests(declaredAnalysis(file, 'fit', name), options).filter((each) => isFor(each.name));
    return variants.map(([label, changes]) => {
      const settings = Object.fromEntries(
        Object.entries({ ...options.settings, ...changes }).filter(([key]) => isFor(key)),
      );
      const own = {
        ...options,
        ...outcomesOf(file, options),
        name,
        settings,
        free: free.filter((each) => !Object.hasOwn(changes, each.name)),
      };
      return {
        ...prepare('fit', file, own),
        variant: [files.length > 1 && stem, label].filter(Boolean).join(' ') || undefined,
      };
    });
  });
  const free = all.flatMap((each) => each.free);
  requireFree({ file: files[0], free });
  refuseRepeats(
    all.flatMap(({ variant }) => variant ?? []),
    'variant',
  );
  const names = [...new Set(free.map(({ name }) => name))];
  for (const name of [...(options.each ?? []), ...Object.keys(options.truth ?? {})].filter(
    (each) => !names.includes(each),
  )) {
    fail('not-free', `${name} is not a free parameter.`, {
      suggestion: didYouMean(name, names) ?? `Add --free ${name}.`,
    });
  }
  return all;
}

/** Only what has a target is measured. */
function outcomesOf(
  file: LoadedFile,
  { targets = [], measures = [], check }: FitOptions,
): Pick<FitOptions, 'measures' | 'properties'> {
  const names = targets.map(({ name }) => name);
  refuseRepeats(names, 'target');
  const texts = measures.filter((text) => text.includes('='));
  const defined = texts.map((text) => text.split('=')[0].trim());
  const idle = defined.find((name) => !names.includes(name));
  if (idle)
    fail('no-target', `The measure ${idle} has no target to be fitted to.`, {
      suggestion: `Add --target ${idle}=VALUE.`,
    });
  const known = checkable([...file.properties, ...(check?.properties ?? [])]);
  const others = names.filter((name) => !defined.includes(name));
  return {
    measures: [...others.filter((name) => !known.has(name)), ...texts],
    properties: others.filter((name) => known.has(name)),
  };
}

/** The fit with the least AIC, or where one has none, the least sum of squares. */
export function bestOf<Fit extends Pick<ModelFit, 'aic' | 'sse'>>(fits: readonly Fit[]): Fit {
  const hasAics = fits.every(({ aic }) => aic !== null);
  return least(fits, ({ aic, sse }) => (hasAics ? aic : sse)) ?? fits[0];
}

export function compareFits(fits: readonly ModelFit[]): ComparedVariant[] {
  const lowest = min(fits, ({ aic }) => aic) ?? 0;
  const hasAics = fits.every(({ aic }) => aic !== null);
  const evidence = (aic: number | null): number => Math.exp((lowest - (aic as number)) / 2);
  return fits.map(({ variant = '', n, sse, rmse, r2, aic, bic, converged, parameters, heldOut, crossValidation }) => ({
    ...{ variant, n, sse, rmse, r2, aic, bic, converged },
    deltaAic: hasAics ? (aic as number) - lowest : null,
    weight: hasAics ? evidence(aic) / sum(fits, (fit) => evidence(fit.aic)) : null,
    ...{ parameters, ...(heldOut && { heldOut }), ...(crossValidation && { crossValidation }) },
  }));
}
