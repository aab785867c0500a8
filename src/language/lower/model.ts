import type { Span } from '../../core/diagnostic.js';
import { anyAtomOf, WILDCARD, type Pattern } from '../../core/pattern.js';
import type { Fact, Model } from '../../model/model.js';
import type { Report } from '../report.js';
import { present } from '../syntax/tree.js';
import type { Namespace } from './context.js';
import { lowerFacts } from './fact.js';
import { lowerHints, lowerPattern } from './hint.js';
import { lowerRule } from './rule.js';

/** The patterns of the `closed` declarations. */
export function lowerClosed(namespace: Namespace): Pattern[] {
  return present(namespace.files.flatMap((file) => file.closed).map((node) => lowerPattern(node, namespace, WILDCARD)));
}

export function canEndAt(start: number, until: number | undefined): boolean {
  return until === undefined || (until > start && until < Infinity);
}

/** Takes over the resolving of a rule or a fact, which the model then lacks. */
export type Postpone = (work: () => unknown, span: Span) => undefined;

export function lowerModel(namespace: Namespace, until?: number, postpone?: Postpone): Model {
  const { files, report, clock } = namespace;
  const attempt: Report['attempt'] = (work, span) => (postpone ? postpone(work, span!) : report.attempt(work, span));
  const states = namespace.states.all().map(({ name, span, args, value, open, persistent, input }) => ({
    declaration: {
      name,
      span,
      arity: args.length + (value ? 1 : 0),
      sorts: value ? [...args, value] : args,
      valued: value !== undefined,
      persistent,
      input,
    },
    open,
  }));

  const facts: Fact[] = [];
  for (const file of files) {
    for (const syntax of file.facts) attempt(() => lowerFacts(syntax, namespace, facts), syntax.span);
  }

  const written = files.flatMap((file) => file.rules);
  report.repeats('rule', present(written.map(({ name }) => name)));
  const rules = written.flatMap((syntax) => attempt(() => lowerRule(syntax, namespace), syntax.span) ?? []);

  const [start, end] = [clock.get('start'), clock.get('end')];
  if (!canEndAt(start, until)) {
    report.error('bad-time', `A run that starts at ${start} cannot end at ${until}.`, undefined);
  }
  return {
    start,
    end: until ?? end,
    step: clock.get('step'),
    timeSpan: clock.span,
    definitions: files.flatMap(({ functions, sorts }) => [
      ...functions.map(({ name, body }) => ({ name, span: body.span })),
      ...sorts.flatMap(({ name, members }) =>
        members.flatMap(({ kind, span }) => (kind === 'number' ? [] : { name, span })),
      ),
    ]),
    lambda: clock.get('lambda'),
    parameters: Object.fromEntries(namespace.parameters.all().map(({ name, value }) => [name, value])),
    states: states.map(({ declaration }) => declaration),
    closed: [
      ...states.filter(({ open }) => !open).map(({ declaration: { name, arity } }) => anyAtomOf(name, arity)),
      ...namespace.closed,
    ],
    facts,
    rules,
    hints: lowerHints(namespace),
  };
}
