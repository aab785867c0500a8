// The language server on Toxic City, through its protocol. Each question comes right after a change to the text.
import { readFileSync } from 'node:fs';
import { connect } from '../../test/editor/client.mjs';
import { COMMAND, median } from '../timing.mjs';

const MOST_SECONDS = 0.1;
const ROUNDS = 15;
const CITY = new URL('../../specs/toxic-city/', import.meta.url);
const FILE = new URL('units.leadsto', CITY);
const TYPED = 'rule typed: health(U) > 0.5 and in_clod(U) ->> down(U)';

const holds = (text) => (answer) => JSON.stringify(answer).includes(text);
const QUESTIONS = {
  diagnostics: { isRight: holds('Did you mean in_cloud?') },
  completion: { isRight: holds('"health"') },
  hover: { isRight: holds('rule exposure') },
  definition: { isRight: holds('units.leadsto') },
  references: { isRight: holds('experiment.leadsto'), more: { context: { includeDeclaration: true } } },
  rename: { isRight: holds('play.leadsto'), more: { newName: 'vigour' } },
  documentSymbol: { isRight: holds('"typed"') },
};

export default Object.entries(QUESTIONS).map(([method, { isRight, more }]) => ({
  name: `editor: ${method} on Toxic City`,
  async measure() {
    const editor = await connect(COMMAND, { rootUri: CITY.href });
    const text = readFileSync(FILE, 'utf8');
    const position = [text.split('\n').length - 1, TYPED.indexOf('health') + 2];
    const times = [];
    try {
      await editor.open(FILE.href, text);
      for (let round = 0; round < ROUNDS; round++) {
        const began = performance.now();
        const checked = editor.change(FILE.href, `${text}${TYPED} # ${round}`);
        const answer = await (method === 'diagnostics' ? checked : editor.ask(method, FILE.href, position, more));
        times.push((performance.now() - began) / 1000);
        if (!isRight(answer)) throw new Error('the answer is wrong');
        await checked;
      }
    } finally {
      await editor.stop();
    }
    const seconds = median(times);
    const verdict = `${seconds > MOST_SECONDS ? 'OVER' : 'within'} ${MOST_SECONDS} s`;
    return { seconds, note: `${verdict}; the slowest took ${Math.max(...times).toFixed(3)}` };
  },
}));
