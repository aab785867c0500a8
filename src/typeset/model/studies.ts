// The design of each experiment, fit, sensitivity analysis and search.
import type {
  AnalysisItemSyntax,
  AnalysisLineSyntax,
  ExperimentLine,
  InputSyntax,
  SettingSyntax,
} from '../../language/syntax/declarations.js';
import type { Node, Word } from '../../language/syntax/tree.js';
import type { ItemForm } from '../../model/analysis.js';
import { table, textOfComment, titled, type Block, type Inline, type Row, type Text } from '../document.js';
import { equationBox } from '../formula/equations.js';
import { nameBox, variableBox } from '../formula/names.js';
import { CLOSED, SUM, valueIn, type Scope } from '../formula/scope.js';
import { commas, phrase, row, run, SPACE, word, type Box } from '../math/box.js';
import { SIGNS } from '../math/signs.js';
import { domainBox } from './declarations.js';
import type { Part, Reading } from './reading.js';

const KINDS = { fit: 'Fit', sensitivity: 'Sensitivity analysis', search: 'Search' };

/** Texts with commas between them. */
export function listed(items: readonly Text[]): Text {
  return items.flatMap((item, i) => (i > 0 ? [', ', ...item] : item));
}

export function studiesOf({ syntax, comments }: Part, { vocabulary }: Reading, scope: Scope): Block[] {
  const studies = [
    ...syntax.experiments.map((study) => ({ ...study, label: 'Experiment' })),
    ...syntax.analyses.map((study) => ({ ...study, label: KINDS[study.kind] })),
  ];
  return studies.flatMap(({ label, name, span, parse }): Block[] => {
    let previous = '';
    const rows = parse(vocabulary)!.flatMap((line) =>
      describe(line, scope).map(([title, text], i): Row => {
        const shown = title === previous ? [] : [(previous = title)];
        return { cells: [shown, text, i > 0 ? [] : textOfComment(comments.on(line.span))] };
      }),
    );
    return [
      { kind: 'statement', label: `${label} ${name}`, informal: textOfComment(comments.on(span)), formulas: [] },
      ...table({ columns: titled('Part', 'Design', 'Description'), rows }),
    ];
  });
}

function describe(line: ExperimentLine | AnalysisLineSyntax, scope: Scope): [title: string, text: Text][] {
  const value = (node: Node): Box => valueIn(scope, node, SUM);
  const settings = (list: readonly SettingSyntax[]): Text[] =>
    list.map((each) => [equationBox(variableBox(each.name), each.value, scope)]);
  const names = (list: readonly Word[]): Text[] => list.map(({ name }) => [name]);
  const inputs = (list: readonly InputSyntax[]): Text[] =>
    list.map(({ name, flags }) => (flags ? [`${name} read with `, { kind: 'code', text: flags }] : [name]));
  const share = (node: Node): Text => [valueIn(scope, node, CLOSED), '%'];
  switch (line.kind) {
    case 'set':
      return [['Set', listed(settings(line.settings))]];
    case 'input':
      return [['Input', listed(inputs(line.inputs))]];
    case 'variant': {
      const parts = [...settings(line.settings), ...inputs(line.inputs).map((text) => ['input ', ...text])];
      return [['Variants', [parts.length > 0 ? `${line.name}: ` : line.name, ...listed(parts)]]];
    }
    case 'vary': {
      const values = line.values.map(({ value: node, step }) => {
        if (node.kind !== 'range') return value(node);
        return run(
          [value(node.operands[0]), phrase('to', value(node.operands[1])), step && phrase('by', value(step))],
          { gap: SPACE },
        );
      });
      return [['Varied', [run([variableBox(line.parameter.name), row(SIGNS['='], commas(values))], { hangs: true })]]];
    }
    case 'sample': {
      const ranges = line.ranges.map((each) => [
        row(variableBox(each.name), SIGNS.member, domainBox([each.value], scope)),
      ]);
      return [['Sampled', [value(line.count), ' points of a Latin hypercube: ', ...listed(ranges)]]];
    }
    case 'repeat':
      return [['Repeats', [value(line.value)]]];
    case 'seed':
      return [['Seed', [value(line.value)]]];
    case 'until':
      return [['End time', [value(line.value)]]];
    case 'measure':
      return line.measures.map((each) => ['Measures', [equationBox(nameBox(each.name), each.value, scope)]]);
    case 'baseline':
      return [['Baseline', listed([...names(line.names), ...settings(line.settings)])]];
    case 'check':
      return [['Checked', listed(names(line.properties))]];
    case 'expect': {
      const variants = line.variants ? [' in ', ...listed(names(line.variants))] : [];
      const where = line.where ? [' where ', ...listed(settings(line.where))] : [];
      const verdict = line.properties.length > 1 ? line.verdict.slice(0, -1) : line.verdict;
      return [['Expected', [...listed(names(line.properties)), ` ${verdict}`, ...variants, ...where]]];
    }
    case 'claim': {
      const confidence = line.confidence ? [', with ', ...share(line.confidence), ' confidence'] : [];
      return [
        ['Claims', [`${line.property.name} holds in ${line.bound} `, ...share(line.share), ' of runs', ...confidence]],
      ];
    }
    case 'analysis':
      return [
        [
          line.line[0].toUpperCase() + line.line.slice(1),
          listed(line.items.map((item) => [itemOf(item, line.form, scope)])),
        ],
      ];
  }
}

function itemOf({ name, values, partner }: AnalysisItemSyntax, form: ItemForm, scope: Scope): Inline {
  const [first, second] = values;
  switch (form) {
    case 'count':
    case 'number':
      return valueIn(scope, first);
    case 'name':
    case 'property':
    case 'atom':
      return name;
    case 'parameter':
      return variableBox(name);
    case 'range':
    case 'atom range':
      return row(
        form === 'range' ? variableBox(name) : word(name),
        first && row(SIGNS.member, domainBox([first], scope)),
      );
    case 'amount':
      return first
        ? run([equationBox(word(name), first, scope), second && phrase('within', valueIn(scope, second))], {
            gap: SPACE,
          })
        : name;
    case 'pair':
      return partner === undefined ? name : `${name} = ${partner}`;
  }
}
