import { parsePattern } from '../../src/core/parse-term.js';
import { simulate } from '../../src/engine/simulate.js';
import { createExplainer } from '../../src/explain/explain.js';
import { formatExplanation } from '../../src/explain/format.js';

export const ask = (loaded, atom, time, options = {}) =>
  formatExplanation(createExplainer(loaded, simulate(loaded)).why(parsePattern(atom), time, options));
