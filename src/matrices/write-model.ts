import type { Span } from '../core/diagnostic.js';
import { printable, wrapWords } from '../core/text.js';
import type { ForeignLine as Line } from '../model/specification.js';
import type { Captions } from './captions.js';
import { Names } from './names.js';
import type { Amount, Network, NetworkState, UsedFunction } from './network.js';

const WIDTH = 116;
/** With more states than this, a graph is no use as part of every figure. */
const MOST_IN_GRAPH = 40;

/** The network as a model on the `networks` library, with a parameter for each of its numbers. */
export function modelLines(network: Network, captions: Captions = [], isNumbered = false): Line[] {
  const { states, end, step } = network;
  const names = new Names(states.length, isNumbered ? [] : captions);
  const { span } = states[0];
  const at = (place: Span, ...texts: string[]): Line[] => texts.map((text) => ({ text, span: place }));
  const libraries = new Set(
    states.flatMap(({ functions }) => functions.flatMap(({ definition }) => definition.library ?? [])),
  );
  return [
    ...at(
      span,
      ...['networks', ...libraries].map((library) => `use ${library}`),
      '',
      ...wrapped(`sort Node += ${names.states.join(', ')}`),
      '',
    ),
    ...at(end.span, `param end_time = ${end.value}`),
    ...at(step.span, `param step_size = ${step.value}`),
    ...at(
      step.span,
      '# The last step is the one that starts at end_time.',
      'time 0 to (floor(end_time / step_size + 1e-9) + 1) * step_size step step_size',
      '',
      '# Some copies of the MATLAB library cut the advanced logistic function off at 0.',
      'param clip = no in yes, no',
      'given clipping = clip',
    ),
    ...states.flatMap((state, index) => [
      ...at(state.span, '', `# X${index + 1}${captions[index] ? `: ${printable(captions[index])}` : ''}`),
      ...new StateWriter(network, names, index).lines(state),
    ]),
    ...at(span, '', 'draw curves label "level": level(_)'),
    ...at(span, ...(states.length > MOST_IN_GRAPH ? [] : [GRAPH])),
  ];
}

const GRAPH = 'draw graph "Network": nodes level(X) edges link_strength(X, Y)';

function wrapped(text: string): string[] {
  return wrapWords(text, WIDTH).map((line, i) => (i > 0 ? `  ${line}` : line));
}

class StateWriter {
  private readonly parameters: Line[] = [];
  private readonly facts: Line[] = [];
  private readonly node: string;

  constructor(
    private readonly network: Network,
    private readonly names: Names,
    private readonly index: number,
  ) {
    this.node = names.states[index];
  }

  lines(state: NetworkState): Line[] {
    const { node } = this;
    const { functions, speed, initial } = state;
    this.addLinks(state);
    const [{ weight }] = functions;
    if (functions.length === 1 && 'value' in weight) this.addFunction(node, functions[0], '');
    else functions.forEach((used, i) => this.addPart(`part(${node}, ${i + 1})`, used));
    this.addRole('fixed_speed', 'adaptive_speed', node, speed, () => this.names.parameter('speed', this.index));
    const level = this.argument(initial, 'initial');
    this.facts.push({ text: `given level(${node}) = ${level} initially`, span: initial.span });
    return [...this.parameters, ...this.facts];
  }

  private addLinks({ links, functions, span }: NetworkState): void {
    const { node, names } = this;
    const sources = links.map(({ from, weight }, i) => {
      const copy = links.slice(0, i + 1).filter((link) => link.from === from).length;
      const source = copy === 1 ? names.states[from] : `again(${names.states[from]}, ${copy})`;
      this.addRole('link', 'adaptive_link', `${source}, ${node}`, weight, () =>
        names.parameter('weight', from, this.index),
      );
      return `source(${node}, ${links[i].place + 1}) = ${source}`;
    });
    const reads = functions.map(({ definition }) => definition.reads).join();
    const isPlain =
      links.length === 1 &&
      links[0].place === 0 &&
      functions.every(({ definition }) => /^(complement)?id$/.test(definition.name));
    if (/order|halves/.test(reads) && !isPlain) {
      // A function that tells impacts apart applies only to a node with a source, even if nothing comes from it.
      const given = sources.length > 0 ? sources : [`source(${node}, 1) = ${node}`];
      const line = `given ${given.join(', ')}`;
      for (const text of line.length <= WIDTH ? [line] : given.map((each) => `given ${each}`))
        this.facts.push({ text, span });
    }
    if (/padding/.test(reads) && links.length < this.network.width)
      this.facts.push({
        text: `given padded(${node})  # Its row of mb is short, and the gaps count as impacts of 0.`,
        span,
      });
  }

  private addPart(part: string, used: UsedFunction): void {
    const { name } = used.definition;
    this.addFunction(part, used, `${name}_`);
    this.addRole('share', 'adaptive_share', part, used.weight, () => this.names.parameter(`${name}_share`, this.index));
  }

  private addFunction(node: string, { definition, parameters, weight }: UsedFunction, prefix: string): void {
    const args = parameters.map((amount, i) => this.argument(amount, prefix + definition.parameters[i]));
    if (definition.reads === 'halves') args.push(String(Math.floor(this.network.width / 2)));
    const term = args.length > 0 ? `${definition.member}(${args.join(', ')})` : definition.member;
    this.facts.push({ text: `given combination(${node}) = ${term}`, span: weight.span });
    for (const amount of definition.name === 'alogistic' ? [] : parameters) {
      if ('state' in amount)
        this.facts.push({ text: `given adapts(${this.names.states[amount.state]}, ${this.node})`, span: amount.span });
    }
  }

  private addRole(fixed: string, adaptive: string, args: string, amount: Amount, name: () => string): void {
    const [state, value] =
      'state' in amount ? [adaptive, this.names.states[amount.state]] : [fixed, this.declare(name(), amount)];
    this.facts.push({ text: `given ${state}(${args}) = ${value}`, span: amount.span });
  }

  private argument(amount: Amount, role: string): string {
    if ('state' in amount) return `adaptive(${this.names.states[amount.state]})`;
    return this.declare(this.names.parameter(role, this.index), amount);
  }

  private declare(name: string, { value, span }: Amount & { value: number }): string {
    this.parameters.push({ text: `param ${name} = ${value}`, span });
    return name;
  }
}
