import type { Formula } from '../../model/formula.js';
import { hasKind } from '../../model/walk.js';
import { all, any, at, call, END, exists, forall, implies, is, own, quote, quoted, type Expanded } from './build.js';
import type { Observations } from './observations.js';

/** The time at which the state formula is read. */
export const PRESENT = own('_present');

const [U, Z] = [own('u'), own('_z')];

export function looksBack(state: Formula): boolean {
  return hasKind(state, 'recently') || hasKind(state, 'since');
}

/** What `q within the last 10` or `p since q` says of the present, as docs/ttl.md gives it. */
export function expandLookingBack(
  state: Formula & { kind: 'recently' | 'since' },
  observations?: Observations,
): Expanded {
  const surely = (part: Formula): Formula => observations?.surely(part) ?? part;
  const parts =
    state.kind === 'recently'
      ? [
          is(call('-', PRESENT, state.within), '<=', U),
          is(U, '<=', state.notBefore ? call('-', PRESENT, state.notBefore) : PRESENT),
          at(surely(state.operand), U),
        ]
      : [
          is(U, '<=', PRESENT),
          at(surely(state.right), U),
          forall(
            [Z],
            implies(
              all(is(U, '<', Z), is(Z, '<=', PRESENT)),
              any(at(observations?.possibly(state.left) ?? state.left, Z), at(surely(state.right), Z)),
            ),
          ),
        ];
  return { ...quoted(exists([U], is(PRESENT, '<', END), ...parts), quote(state), state.span), isWhole: true };
}
