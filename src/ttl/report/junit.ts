import type { Trace } from '../../trace/trace.js';
import type { CheckOutcome, CheckResult } from '../result.js';
import { evidenceFor, remarksOn } from './text.js';

/** XML 1.0 has no way to write most control characters, or half of a surrogate pair. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[&<>"]/g, (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[sign]};`);
}

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

/** A test case for each verdict, and an error for each property that could not be checked. */
export function junitReport({ results, refused }: CheckOutcome, traces: readonly Trace[], suite: string): string {
  const contentOf = (result: CheckResult): string => {
    const [remarks, evidence] = [remarksOn(result), evidenceFor(result, traces)];
    if (result.verdict === 'fails')
      return element('failure', { message: remarks, type: 'fails' }, escaped(evidence.join('\n')));
    const text = [remarks, ...evidence].filter(Boolean).join('\n');
    return text && element('system-out', {}, escaped(text));
  };
  const cases = [
    ...results.map((result) =>
      element('testcase', { classname: result.trace ?? suite, name: result.property }, contentOf(result)),
    ),
    ...refused.map(({ property, messages }) =>
      element(
        'testcase',
        { classname: suite, name: property },
        element('error', { message: messages.join(' '), type: 'refused' }),
      ),
    ),
  ];
  const counts = {
    tests: cases.length,
    failures: results.filter(({ verdict }) => verdict === 'fails').length,
    errors: refused.length,
  };
  const suites = element(
    'testsuite',
    { name: suite, ...counts },
    `\n${cases.map((each) => `    ${each}\n`).join('')}  `,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', counts, `\n  ${suites}\n`)}\n`;
}
