import type { Coder } from './coder.js';
import type { Action, Effect } from './goal.js';

/** Writes the code of an action. `write` writes that of one effect, given the names of its arguments. */
export function perform(
  coder: Coder,
  action: Action,
  write: (effect: Effect, args: readonly string[]) => void,
  count: string = coder.out.variable('0'),
): void {
  const { out, values } = coder;
  switch (action.kind) {
    case 'effect':
      return out.block(() =>
        write(
          action,
          action.args.map((arg) => values.checked(arg)),
        ),
      );
    case 'sequence':
      return action.actions.forEach((part) => perform(coder, part, write, count));
    case 'each':
      return out.block(() => {
        const { goals, locals } = action.goal;
        coder.solve(
          goals,
          locals,
          locals.filter((slot) => slot.name !== undefined),
        );
        coder.spend(count);
        perform(coder, action.action, write, count);
      });
    case 'if':
      out.line(`if (${coder.holds(action.condition)}) {`);
      perform(coder, action.then, write, count);
      out.line('} else {');
      perform(coder, action.otherwise, write, count);
      return out.line('}');
    case 'choice':
      return out.block((leave) => {
        const weights = action.options.map(({ weight }) => out.constant(values.number(weight)));
        const total = out.constant(['0', ...weights].join(' + '));
        const valid = [`${total} > 0`, `${total} < Infinity`, ...weights.map((weight) => `${weight} >= 0`)];
        out.line(`if (!(${valid.join(' && ')})) ${values.refusal('refuseWeights', action.span)}`);
        const point = out.constant(`${values.checked(action.draw)} * ${total}`);
        const reached = out.variable('0');
        action.options.forEach((option, i) => {
          out.line(`if (${point} < (${reached} += ${weights[i]})) {`);
          perform(coder, option.action, write, count);
          out.line(`${leave} }`);
        });
      });
  }
}
