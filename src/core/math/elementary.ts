import { portableMath, type Elementary } from './portable.js';
import { power } from './power.js';

const host = (globalThis as { process?: { arch?: string; versions?: Record<string, string | undefined> } }).process;
/** Node 20 to 24 on Intel or AMD. On Arm the compiler may fuse a product with a sum, which rounds otherwise. */
const isMeasured = host?.arch === 'x64' && !host.versions?.bun && /^1[123]\..*-node/.test(host.versions?.v8 ?? '');

/** Node 20's bits in every runtime: the runtime's own functions where they give those, since they are quicker. */
export const ELEMENTARY: Elementary = isMeasured ? nativeMath() : portableMath();

function nativeMath(): Elementary {
  const { exp, log, log10, sin, cos, tan, tanh, asin, acos, atan, atan2 } = Math;
  const pow = /^(11\.|12\.4\.)/.test(host?.versions?.v8 ?? '') ? Math.pow : power;
  return { exp, log, log10, sin, cos, tan, tanh, asin, acos, atan, atan2, pow };
}
