import * as v from 'valibot';
import type { FitResult } from '../../analysis/fit/result.js';
import { fail, type Source } from '../../core/diagnostic.js';
import { parseJson } from '../../experiment/manifest.js';
import { numeric, table, titled, type Row, type Table, type Text } from '../document.js';
import { variableBox } from '../formula/names.js';
import { row, scripted, sign, word } from '../math/box.js';
import { numeral } from '../math/signs.js';
import { decimalsFor, intervalCell, numberCell } from './rounding.js';

const number = v.nullish(v.number());
const ERROR = { n: v.number(), sse: number, rmse: number, r2: number };
const PARAMETER = v.object({
  name: v.string(),
  participant: v.optional(v.string()),
  estimate: number,
  se: number,
  low: number,
  high: number,
  reason: v.optional(v.string()),
});
const MODEL = {
  ...ERROR,
  variant: v.optional(v.string()),
  converged: v.boolean(),
  aic: number,
  bic: number,
  parameters: v.array(PARAMETER),
  heldOut: v.optional(v.object(ERROR)),
  crossValidation: v.optional(v.object(ERROR)),
};

/** What the tables need of a `fit.json`. */
const FIT = v.object({
  ...MODEL,
  version: v.literal(1),
  interrupted: v.optional(v.boolean()),
  variants: v.optional(v.array(v.object({ ...MODEL, deltaAic: number, weight: number }))),
  participants: v.array(v.object({ ...ERROR, participant: v.string() })),
  recovery: v.optional(
    v.object({
      dataSets: v.number(),
      parameters: v.array(
        v.object({
          name: v.string(),
          truth: number,
          bias: number,
          rmse: number,
          coverage: number,
          correlation: number,
        }),
      ),
    }),
  ),
});

type Fit = v.InferOutput<typeof FIT>;

/** The result of a fit, or the text of its `fit.json`. */
export function checkedFit(given: FitResult | Source): Fit {
  const [value, file] = 'text' in given ? [parseJson(given.text), given.name] : [given];
  const result = v.safeParse(FIT, value);
  if (result.success) return result.output;
  const isNewer = v.is(v.object({ version: v.pipe(v.number(), v.gtValue(1)) }), value);
  return fail(
    'not-a-fit',
    isNewer ? 'This result is from a later release.' : 'This is not the result of a fit, or it is damaged.',
    {
      file,
      suggestion: isNewer ? 'Update leadsto.' : 'Name the folder that leadsto fit -o or leadsto experiment -o wrote.',
    },
  );
}

const R2 = [scripted(variableBox('R'), '^', numeral('2'))];
const COUNT = [variableBox('n')];

/** Enough decimals to tell a good fit from a perfect one. */
function determination(r2?: number | null): Text {
  return numberCell(r2, typeof r2 === 'number' && r2 < 1 ? Math.min(6, Math.max(3, decimalsFor(1 - r2)! - 1)) : 3);
}

export function fitTables(fit: Fit): Record<string, Table[]> {
  const { participants, recovery } = fit;
  const each = participants.map(({ participant, n, rmse, r2 }) => ({
    cells: [[participant], numberCell(n, 0), numberCell(rmse, undefined, 3), determination(r2)],
  }));
  const recovered = (recovery?.parameters ?? []).map(({ name, truth, bias, rmse, coverage, correlation }) => {
    const decimals = decimalsFor(rmse);
    const errors = [truth, bias, rmse].map((value) => numberCell(value, decimals));
    return {
      cells: [
        [variableBox(name)],
        ...errors,
        numberCell(coverage, 2),
        typeof correlation === 'number' ? numberCell(correlation, 2) : [],
      ],
    };
  });
  return {
    estimates: fit.n > 0 ? estimatesTable(fit) : [],
    fit: fit.n > 0 ? goodnessTable(fit) : [],
    participants: table({
      caption: ['The fit to each participant.'],
      columns: [...titled('Participant'), ...numeric(COUNT, 'RMSE', R2)],
      rows: each.length > 1 ? each : [],
    }),
    recovery: table({
      caption: [
        `Recovery of known values from ${recovery?.dataSets} simulated data sets. Coverage is the share of intervals that hold the true value.`,
      ],
      keys: 1,
      columns: [...titled('Parameter'), ...numeric('True', 'Bias', 'RMSE', 'Coverage', 'Correlation')],
      rows: recovered,
    }),
  };
}

function estimatesTable(fit: Fit): Table[] {
  const models = fit.variants ?? [fit];
  const rows = models.flatMap(({ variant, parameters }): Row[] => {
    const order = [...new Set(parameters.map(({ name }) => name))];
    const sorted = parameters.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
    const lines = sorted.map(({ name, participant, estimate, se, low, high, reason }, i) => {
      const decimals = decimalsFor(
        se ?? (typeof low === 'number' && typeof high === 'number' ? (high - low) / 4 : undefined),
      );
      const shown = sorted[i - 1]?.name === name ? [] : [variableBox(name)];
      const note = reason ? [reason.replace(/:.*/s, '')] : [];
      return {
        cells: [
          shown,
          participant ? [participant] : [],
          numberCell(estimate, decimals),
          numberCell(se, decimals),
          intervalCell(low, high, decimals),
          note,
        ],
      };
    });
    return models.length > 1 && lines.length > 0 ? [{ heading: [variant ?? ''] }, ...lines] : lines;
  });
  const doubt = fit.interrupted
    ? ' The fit was stopped before its end.'
    : models.every(({ converged }) => converged)
      ? ''
      : ' The search did not converge.';
  return table({
    caption: [`Estimates, with their standard errors and 95% profile intervals.${doubt}`],
    columns: [...titled('Parameter', 'Participant'), ...numeric('Estimate', 'SE', '95% interval'), ...titled('Note')],
    rows,
  });
}

function goodnessTable(fit: Fit): Table[] {
  const models = fit.variants ?? [{ ...fit, deltaAic: undefined, weight: undefined }];
  const optional = (value: number | null | undefined, decimals?: number): Text =>
    value === undefined ? [] : numberCell(value, decimals, 3);
  const rows = models.map(
    ({ variant, parameters, n, rmse, r2, aic, bic, deltaAic, weight, heldOut, crossValidation }) => ({
      cells: [
        ...[
          variant ? [variant] : [],
          numberCell(parameters.length, 0),
          numberCell(n, 0),
          optional(rmse),
          determination(r2),
        ],
        ...[
          optional(aic, 1),
          optional(deltaAic, 1),
          optional(weight, 2),
          optional(bic, 1),
          optional(heldOut?.rmse),
          optional(crossValidation?.rmse),
        ],
      ],
    }),
  );
  const [k, difference] = [variableBox('k'), row(sign('\\Delta ', 0.84), word('AIC'))];
  return table({
    caption: [
      'Goodness of fit, with ',
      k,
      ' free parameters and ',
      ...COUNT,
      ' observations.',
      ...(fit.variants ? [" The weight is Akaike's."] : []),
    ],
    keys: 1,
    columns: [
      ...titled('Variant'),
      ...numeric([k], COUNT, 'RMSE', R2, 'AIC', [difference], 'Weight', 'BIC', 'Held-out RMSE', 'Cross-validated RMSE'),
    ],
    rows,
  });
}
