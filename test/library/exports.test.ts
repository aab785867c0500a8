import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { builtPath } from '../../src/node/assets.js';
import { RAIN, ROOT } from '../support/cli.js';

// These names are public for good. Add to the lists with care, and never take from them.
const PUBLIC = {
  index: {
    values: `LanguageService LeadstoError SimulationError atomsAt check checkReport drawResults formatJUnit measure compile convertClassic draw explain firstDifference formatDiagnostic formatExplanation
      formatTerm intervals lint load profile readTraces runExperiment simulate simulateFamily start truthAt valueAt values
      writeTraces search drawSearch drawMargin drawTree marginOverTime fit drawFit fitFiles sensitivity drawSensitivity
      equilibria drawEquilibria equilibriaFiles convertMatrices roleMatrices sensitivityFiles typeset typesetResults`,
    types: `EditorFiles Atom ChartOptions FamilyOptions CheckOptions CheckReport MeasureOptions CheckResult CompiledFile Compound Diagnostic Difference DrawOptions Example ExperimentOptions
      ExperimentResult ExperimentRun ExplainOptions Explanation FeedOptions Interval Limits LoadOptions LoadedFile
      Parameter Pattern Profile ProfilePart Reading Run RunOptions Settings Source Span Term Time TimedValue Trace TraceReadOptions
      TraceWriteOptions Truth MarginStep Boundaries Falsification SearchOptions SearchResult FigureOptions FitOptions FitResult
      EquilibriaOptions EquilibriaResult Equilibrium StationaryPoint SensitivityOptions SensitivityResult TypesetOptions TypesetResultsOptions`,
    declarations: 'index.d.ts',
  },
  node: {
    values:
      'lintFile loadFile readTraceFile runExperimentFile runExperimentOnWorkers fitOnWorkers searchOnWorkers sensitivityOnWorkers writeFigure writeTraceFile typesetFile',
    types: 'RenderOptions WorkerExperimentOptions TypesetFileOptions',
    declarations: 'node/index.d.ts',
  },
};

const words = (text) => text.trim().split(/\s+/).sort();

describe.each(Object.entries(PUBLIC))('the built entry %s', (entry, { values, types, declarations }) => {
  test('exports just these values, each of which the manual names', async () => {
    const built = await import(pathToFileURL(builtPath(`library/${entry}.js`)).href);
    expect(Object.keys(built).sort()).toEqual(words(values));
    const manual = readFileSync(join(ROOT, 'docs/library.md'), 'utf8');
    expect(words(values).filter((name) => !manual.includes(`\`${name}`))).toEqual([]);
  });

  test('declares just these names', () => {
    const text = readFileSync(builtPath(`library/types/${declarations}`), 'utf8');
    const listed = [...text.matchAll(/^export (?:type )?{([^}]*)}/gm)].flatMap(([, list]) => list.match(/\w+/g));
    const declared = text.match(/(?<=^export declare function )\w+/gm) ?? [];
    expect([...listed, ...declared].filter((name) => name !== 'type').sort()).toEqual(words(`${values} ${types}`));
  });
});

test('the main entry bundles for a browser, and works with nothing of Node', async () => {
  const { outputFiles } = await build({
    entryPoints: [builtPath('library/index.js')],
    bundle: true,
    platform: 'browser',
    globalName: 'leadsto',
    write: false,
  });
  const use = `const trace = leadsto.simulate(leadsto.load('use awareness\\n' + text));
    [leadsto.truthAt(trace, 'wet', 5), leadsto.draw(trace).includes('<svg'), leadsto.writeTraces('a.csv', trace)]`;
  const found = runInNewContext(`${outputFiles[0].text};${use}`, { text: RAIN, TextEncoder, TextDecoder });
  expect([...found]).toEqual(['true', true, expect.stringContaining('wet,5,11,true')]);
});
