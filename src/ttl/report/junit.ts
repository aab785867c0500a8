import { withEntities } from '../../core/text.js';
import type { Trace } from '../../trace/trace.js';
import type { CheckOutcome, CheckResult } from '../result.js';
import { evidenceFor, remarksOn } from './text.js';

/** XML 1.0 has no way to write most control characters, or half of a surrogate pair. */
function escaped(text: string): string {
  return withEntities(text.replace(/[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd'));
}

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

/**
 * A test case for each verdict, and an error for each property that could not be checked. GitLab shows the text inside
 * a failure, an error or a skip, but neither their `message` nor `system-out`. So the remarks open that text, and a
 * vacuous verdict, which tested nothing, counts as skipped.
 */
export function junitReport({ results, refused }: CheckOutcome, traces: readonly Trace[], suite: string): string {
  const contentOf = (result: CheckResult): string => {
    const message = remarksOn(result);
    const text = escaped([message, ...evidenceFor(result, traces)].filter(Boolean).join('\n'));
    if (result.verdict === 'fails') return element('failure', { message, type: 'fails' }, text);
    return (result.vacuous ? element('skipped', { message }, text) : '') + (text && element('system-out', {}, text));
  };
  const cases = [
    ...results.map((result) =>
      element('testcase', { classname: result.trace ?? suite, name: result.property }, contentOf(result)),
    ),
    ...refused.map(({ property, messages }) =>
      element(
        'testcase',
        { classname: suite, name: property },
        element('error', { message: messages.join(' '), type: 'refused' }, escaped(messages.join('\n'))),
      ),
    ),
  ];
  const skipped = results.filter(({ vacuous }) => vacuous).length;
  const counts = {
    tests: cases.length,
    failures: results.filter(({ verdict }) => verdict === 'fails').length,
    errors: refused.length,
    ...(skipped > 0 && { skipped }),
  };
  const suites = element(
    'testsuite',
    { name: suite, ...counts },
    `\n${cases.map((each) => `    ${each}\n`).join('')}  `,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', counts, `\n  ${suites}\n`)}\n`;
}
