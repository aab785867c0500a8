import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { load } from '../../src/library/load.js';
import { typeset } from '../../src/library/typeset.js';
import { typesetFile } from '../../src/node/typeset.js';
import { leadsto, ROOT, scratch } from '../support/cli.js';
import { formulasOf, loadSample, pathOf } from './support.js';

const everything = loadSample('everything.leadsto');
const awkward = loadSample('awkward.leadsto');
const markdown = (file, options) => typeset(file, { format: 'markdown', ...options });

describe('a model', () => {
  it('has its tables, with the values in force', () => {
    const text = markdown(everything);
    expect(text.match(/(?<=^## ).*/gm)).toEqual([
      'Notation',
      'Sorts',
      'Parameters',
      'Data',
      'States',
      'Dynamics',
      'Properties',
      'Experiments',
    ]);
    expect(text).toContain('| $\\mathit{rate}$ | $0.4$ | $\\text{[}0,1\\text{]}$ | How fast a mood follows. |');
    expect(text).toContain('| $\\mathit{twice}$ | $0.8\\text{ }(2');
    expect(text).toContain('{people}$ | people.csv |');
    expect(text).toContain('past holds in at least $90$% of runs, with $95$% confidence');
  });

  it.each(['\n', '\r\n', '\r'])(
    'takes each comment for the declaration that it is about, with the line end %j',
    (end) => {
      const lines = [
        '# Opening.',
        '',
        'state a, b',
        '',
        '# -----',
        '# Lead-in.',
        '',
        '# Above.',
        'rule one: a  # Beside.',
        '  ->> b  # Inside.',
      ];
      const text = markdown(load([...lines, 'rule two: b ->> a'].join(end)));
      expect(text).toMatch(
        /^Opening\.\n[^]*\*Lead-in\.\*\n\n\*\*Rule one\.\*\* Above\. Beside\. Inside\.\n[^]*\*\*Rule two\.\*\*\n/,
      );
    },
  );

  it('takes the comments of a classic file', () => {
    const text = markdown(loadSample('classic.lt'));
    for (const part of [
      'Tea cools, and',
      "**Rule 1.** Newton's law of cooling.",
      '**Rule 2.** Not too hot.',
      '| The share of the gap',
    ])
      expect(text).toContain(part);
  });

  it('explains only the signs that it uses', () => {
    const text = markdown(load('state a, b\nrule: a ->> b'), { sections: ['notation'] });
    expect(text).toContain('then after a delay');
    expect(text).not.toMatch(/trace|difference equation|^#/m);
  });

  it("shows a library's alternatives only where the model takes them", () => {
    const text = (options) =>
      typesetFile(join(ROOT, 'specs/adaptive-network/model.leadsto'), { sections: ['rules'], ...options });
    expect(text()).toMatch(/hebbian[^]*hebb\}/);
    expect(text()).not.toMatch(/slhomo|coproduct/);
    expect(text({ libraries: false })).not.toContain('aggregated');
    expect(text({ without: ['networks'] })).toBe(text({ libraries: false }));
  });

  it('prints a mind and a network as their own tables', () => {
    const mind = typesetFile(join(ROOT, 'specs/breakfast/breakfast.scream'), { format: 'markdown', onWarning() {} });
    expect(mind).toMatch(/Breakfasts.*\| S \| \$1\$ \|.*Eats-meal.*afternoon\}\\text\{ \}\(\{-\}10\)/);
    const network = typesetFile(join(ROOT, 'specs/habit/habit.m'), { format: 'markdown', sections: ['matrices'] });
    expect(network).toMatch(/\| X2 \| noticing \|[^]*mcw: connection weights[^]*\\textbf\{X5\}/);
  });

  it('breaks a long formula, and loses nothing of it', () => {
    const terms = Array.from({ length: 60 }, (_, i) => `weight_${i} * x`);
    const file = load(`param ${terms.map((_, i) => `weight_${i} = 1`)}\nfunction f(x) = ${terms.join(' + ')}`);
    const lines = typeset(file, { rules: ['f'], width: 24 }).match(/^\\hspace.*/gm);
    expect(lines.length).toBeGreaterThan(15);
    expect(formulasOf(file, { rules: ['f'], width: 24 })).toEqual(formulasOf(file, { rules: ['f'] }));
  });

  it.each([
    [{ rules: ['contagio'] }, 'no rule named contagio', 'Did you mean contagion?'],
    [{ properties: ['song'] }, 'no property named song', 'The names are'],
    [{ sections: ['sort'] }, 'no section named sort', 'Did you mean sorts?'],
    [{ sections: ['minds'] }, 'has no minds', ''],
    [{ without: ['world'] }, 'no file named world', ''],
    [{ width: 8.5 }, 'from 18 to 200 ems', 'Divide'],
  ])('refuses %j', (options, message, suggestion) => {
    expect(() => typeset(everything, options)).toThrow(new RegExp(`${message}[^]*${suggestion}`));
  });
});

describe("users' text", () => {
  it('stays text in LaTeX, which is all ASCII but for what pdflatex lacks', () => {
    const warnings = [];
    const tex = typeset(awkward, { standalone: true, onWarning: ({ code }) => warnings.push(code) });
    expect(tex).toContain('100\\% of R\\&D costs \\$5 \\#1 {\\textbackslash}input\\{');
    expect(tex).toContain("{\\L}\\'{o}d\\'{z}");
    expect(tex).not.toMatch(/\\input|\\write|\^\^|<[a-z/]|[^\\\n]%/);
    expect(tex.match(/\\end\{document\}/g)).toHaveLength(1);
    expect(tex.replace(/\\leadstochar\{\w+\}\{.\}/gu, '')).toMatch(/^[ -~\n]*$/);
    expect(warnings).toEqual(['rare-character']);
  });

  it('stays text in Markdown', () => {
    const text = markdown(awkward, { standalone: true });
    expect(text).toContain('1\\. \\*not\\* \\*\\*bold\\*\\* \\[link\\](x)');
    expect(text).not.toMatch(/<[a-z/!]/);
    const tables = text.match(/(^\|.*\n)+/gm).map((table) =>
      table
        .trim()
        .split('\n')
        .map((row) => row.split(/(?<!\\)\|/).length),
    );
    for (const counts of tables) expect(new Set(counts).size).toBe(1);
  });

  it('stays text in HTML, which needs nothing from elsewhere', () => {
    const html = typeset(awkward, { format: 'html', standalone: true });
    expect(html).toContain('&lt;script&gt;alert(1)&lt;/script&gt;');
    expect(html).toContain('<mtext>&#x2018;&lt;script&gt;b&lt;/script&gt;&#x2019;</mtext>');
    expect(html).not.toMatch(/<(script|img|link|b)\b|url\(|@import|>w\d+</);
    expect(html.match(/<\/(title|style|head)>/g)).toHaveLength(3);
  });

  it('is in MathML for every construct', () => {
    const html = typeset(everything, { format: 'html', expand: true });
    expect(html).toMatch(/<munder>(<mrow>)?<mo[^>]*>&#x21a0;/);
    expect(html).not.toMatch(/\\[a-z]|>w\d+</);
  });
});

describe('the command', () => {
  it('writes a file by its extension, and never over a model', () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'm.leadsto'), 'state a, b\nrule r: a ->> b');
    expect(leadsto(['typeset', 'm.leadsto', '--rule', 'r', '-o', 'r.TEX'], { cwd }).status).toBe(0);
    expect(readFileSync(join(cwd, 'r.TEX'), 'utf8')).toMatch(
      /^% Written by leadsto typeset. It needs \\usepackage\{amsmath,amssymb\}[^]*Rule r/,
    );
    const refused = leadsto(['typeset', pathOf('classic.lt'), '-o', 'm.leadsto'], { cwd });
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('is not named as LaTeX')]);
  });
});
