import type { Limits } from '../../core/limits.js';
import type { Pattern } from '../../core/pattern.js';
import type { Settings } from '../../model/experiment.js';
import type { Sort } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import type { Setting } from '../../model/specification.js';
import { constantOf, numberOf } from '../lower/constant.js';
import { constantContext, reading, type Context, type Namespace } from '../lower/context.js';
import { expressionOf } from '../lower/expression.js';
import { formulaOf } from '../lower/formula.js';
import { lowerClosed, lowerModel, type Postpone } from '../lower/model.js';
import { declareProperties } from '../lower/property.js';
import { lowerMembers, lowerSort } from '../lower/sort.js';
import type { Report } from '../report.js';
import type { FileSyntax } from '../syntax/declarations.js';
import type { Node } from '../syntax/tree.js';
import { Assumptions } from './assumptions.js';
import { Clock } from './clock.js';
import type { Functions, Parameters, Properties } from './declared.js';
import { declareFunctions } from './functions.js';
import { declareParameters } from './parameters.js';
import { STATED_ANY } from './sort-algebra.js';
import { Sorts } from './sorts.js';
import { States } from './states.js';
import { Tables, type TableFiles } from './tables.js';

/** Declares the names of some parsed files, and lowers their model. */
export class Declarations implements Namespace {
  readonly formulaOf = formulaOf;
  readonly expressionOf = expressionOf;
  readonly settings: Settings;
  readonly assumptions = new Assumptions();
  readonly parameters: Parameters;
  readonly tables: Tables;
  readonly sorts: Sorts;
  readonly states: States;
  readonly clock: Clock;
  readonly functions: Functions;
  readonly propertyFunctions: Functions;
  readonly undeclared: boolean;
  readonly properties: Properties;
  readonly closed: readonly Pattern[];
  readonly model: Model;
  private listed?: ReadonlySet<string>;

  constructor(
    readonly files: readonly FileSyntax[],
    tableFiles: TableFiles,
    { settings = {}, until }: Setting,
    readonly limits: Limits,
    readonly report: Report,
    postpone?: Postpone,
  ) {
    const known = (lower: (context: Context) => Sort): Sort | undefined => reading(constantContext(this), lower);
    this.settings = settings;
    this.parameters = declareParameters(this);
    this.tables = new Tables(files, report, tableFiles, ({ name, span }) =>
      constantOf({ kind: 'name', spelling: 'name', name, args: [], span }, this, STATED_ANY),
    );
    this.sorts = new Sorts(files, report, (members) => known((context) => lowerMembers(members, context)));
    this.states = new States(files, report, (node) => known((context) => lowerSort(node, context)));
    this.clock = new Clock(files, report, (node) => numberOf(node, this));
    this.functions = declareFunctions(this, false);
    this.propertyFunctions = declareFunctions(this, true);
    this.undeclared = this.states.declared.size === 0;
    this.properties = declareProperties(this);
    this.check();
    this.closed = lowerClosed(this);
    this.model = lowerModel(this, until, postpone);
  }

  isListed(name: string): boolean {
    const namesIn = (node: Node): string[] => (node.kind === 'name' ? [node.name, ...node.args.flatMap(namesIn)] : []);
    this.listed ??= new Set(
      this.files
        .flatMap(({ sorts, parameters }) => [
          ...sorts.flatMap(({ members }) => members),
          ...parameters.flatMap(({ domain, value }) => domain ?? [value]),
        ])
        .flatMap(namesIn),
    );
    return this.listed.has(name);
  }

  /** Reports the errors of declarations that nothing uses, and names that would mean two things. */
  private check(): void {
    const { parameters, functions, states, sorts, report } = this;
    parameters.all();
    for (const name of this.tables.declared.keys()) this.tables.fileOf(name);
    for (const name of sorts.names()) sorts.named(name);
    (this.undeclared ? this.propertyFunctions : functions).all();
    for (const { name, span } of parameters.declared.values()) {
      const rival = states.syntaxOf(name, 0) ?? functions.declared.get(`${name}/0`);
      if (rival) report.duplicate(`The name ${name}`, rival.span, span);
      if (name === 'dt')
        report.error('reserved', 'dt is the step of the model.', span, 'Set it with: time 0 to 50 step 0.5');
    }
    for (const { name, span, binders } of functions.declared.values()) {
      const rival = states.syntaxOf(name, binders.length);
      if (rival) report.duplicate(`The name ${name}`, span, rival.span);
    }
  }
}
