import { diagnosticsOf, placeOf } from '../../src/core/diagnostic.js';
import { parsePattern } from '../../src/core/parse-term.js';
import { formatPattern } from '../../src/core/pattern.js';
import type { Explanation } from '../../src/index.js';
import { parseQuestion } from '../../src/library/explain.js';
import type { App } from '../app.js';
import { add, button, fill, link, memo, menu, rebuild, show, type Box } from '../dom.js';
import { Cancelled } from '../live/engine.js';
import type { Result } from '../live/evaluation.js';
import { timeToAsk } from '../stage/readings.js';
import type { Question } from '../state/state.js';
import { baseName } from '../work/workspace.js';
import { addProblem } from './problems.js';

/** The levels of an explanation that are unfolded at first. */
const OPEN_DEPTH = 5;
const NO_MODEL =
  'This trace does not hold the model that made it, so it cannot say why. A .jsonl from leadsto run does.';

/** Why an atom holds or does not: asked by a click on the timelines, or typed, since an atom that never holds has no row. */
export function mountWhy(app: App, box: Box): () => unknown {
  const form = add(box, 'form', 'bar');
  const atom = add(form, 'input', 'grows')
    .attr('type', 'text')
    .attr('aria-label', 'Atom')
    .attr('placeholder', 'atom')
    .attr('required', '');
  add(form, 'span', 'muted', 'at');
  const time = add(form, 'input').attr('type', 'number').attr('step', 'any').attr('aria-label', 'Time of the question');
  const run = menu(form, 'Run of the question', () => atom.property('value') && ask());
  button(form, 'Why', () => {}).attr('type', 'submit');
  const answer = add(box, 'div', 'scrolls answer').attr('aria-live', 'polite');
  const say = (text: string): void => rebuild(answer, () => add(answer, 'p', 'muted', text));
  const ask = (): void => {
    try {
      const asked = time.property('value') === '' ? timeToAsk(app) : time.property('valueAsNumber');
      app.ask({ run: run.property('value'), atom: parseQuestion(atom.property('value')), time: asked });
      app.goTo(asked);
    } catch (thrown) {
      latest = undefined;
      rebuild(answer, () => diagnosticsOf(thrown).forEach((problem) => addProblem(app, answer, problem)));
    }
  };
  form.on('submit', (event: Event) => {
    event.preventDefault();
    ask();
  });

  let latest: object | undefined;
  const explain = async (question: Question, { key, trace }: Result): Promise<void> => {
    const mine = (latest = {});
    if (!trace?.data.replay?.sources.length) return say(NO_MODEL);
    rebuild(answer, () => {
      link(add(answer, 'p', 'muted', 'Running the model again, to see why… '), 'Stop', () => app.engine.cancel());
    });
    try {
      const { value, problems } = await app.engine.call('why', [key, question.atom, question.time], [key]);
      if (latest !== mine) return;
      rebuild(answer, () => {
        for (const problem of problems) addProblem(app, answer, problem);
        if (value) addReason(app, answer, value, 0);
      });
    } catch (thrown) {
      if (latest === mine)
        say(thrown instanceof Cancelled ? 'Stopped. Press Why to ask again.' : (thrown as Error).message);
    }
  };
  const fillForm = memo(
    () => [app.state.question, app.evaluation.runs],
    (question, runs) => {
      fill(
        run,
        runs.map(({ id, name }) => [id, name]),
        question?.run,
      );
      show(run, runs.length > 1);
      if (!question) return;
      atom.property('value', formatPattern(question.atom));
      time.property('value', question.time);
    },
  );
  const update = memo(
    () => [app.state.question, app.evaluation.results.get(app.state.question?.run ?? '')],
    (question, result) => {
      if (question && result?.trace) return void explain(question, result);
      latest = undefined;
      say('Click a bar, a curve or a gap in the timelines, or name an atom above.');
    },
  );
  return () => [fillForm(), update()];
}

function addReason(
  app: App,
  parent: Box,
  { text, span, atom, time, truncated, children }: Explanation,
  depth: number,
): void {
  const details = children.length > 0 ? add(parent, 'details', 'reason') : undefined;
  const line = details ? add(details, 'summary') : add(parent, 'p', 'reason');
  const words = add(line, 'span');
  text.split('`').forEach((piece, i) => add(words, i % 2 === 1 ? 'code' : 'span', undefined, piece));
  if (span) link(line, baseName(placeOf(span)), () => app.showSource(span));
  if (truncated && atom !== undefined && time !== undefined) {
    link(line, 'more', () => app.ask({ ...(app.state.question as Question), atom: parsePattern(atom), time }));
  }
  if (time !== undefined && depth > 0)
    link(line, 'go', () => app.goTo(time)).attr('title', `Move the cursor to ${time}`);
  details?.attr('open', depth < OPEN_DEPTH ? '' : null);
  for (const child of children) addReason(app, details as Box, child, depth + 1);
}
