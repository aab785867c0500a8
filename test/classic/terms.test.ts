import { describe, expect, test } from 'vitest';
import { termOf } from '../../src/classic/syntax/node.js';
import { Reader } from '../../src/classic/syntax/reader.js';
import { decodeText } from '../../src/core/decode.js';
import { atomsOf, loadModel, run } from './support.js';

const prefixForm = (term) =>
  typeof term === 'object' ? `${term.name}(${term.args.map(prefixForm).join(' ')})` : `${term}`;
const read = (text) => prefixForm(termOf(new Reader({ name: 'a.lt', text: `${text} .` }, 300).read()));

describe('terms', () => {
  test.each([
    ['a + b * c - d', '-(+(a *(b c)) d)'],
    ['a / b mod c', 'mod(/(a b) c)'],
    ['2 ^ 3 ^ 4', '^(2 ^(3 4))'],
    ['- x * 2', '*(-(x) 2)'],
    ['x -1', '-(x 1)'],
    ['x*-1', '*(x -1)'],
    ['x- -1', '-(x -1)'],
    ['x:real + 1', '+(:(x real) 1)'],
    ['- x:real', '-(:(x real))'],
    ['u:interval > t:interval', '>(:(u interval) :(t interval))'],
    ['0 < x < 3', '<(<(0 x) 3)'],
    ['f(a|b|c, d)', 'f(|(a |(b c)) d)'],
    ["f(a)'|'b", '|(f(a) b)'],
    ['<=(a, b)', '<=(a b)'],
    ["'|='(s, p)", '|=(s p)'],
    ['-(a, b)', '-(a b)'],
    ['a* (b+c)', '*(a +(b c))'],
    ['a*(b+c)', '*(a +(b c))'],
    ['a mod(b)', 'mod(a b)'],
    ['a \\= b', '\\=(a b)'],
    ['pxe(@nil, c)', 'pxe(@(nil) c)'],
    ['f(+, -, mod, not)', 'f(+ - mod not)'],
    ['[a|[b, c]]', '[](a b c)'],
    ['f(1e-009, 2.5E+003, 1.0e10, 007)', 'f(1e-9 2500 10000000000 7)'],
    ["'it\\'s'", "it's"],
    ["'it''s'", "it's"],
    ["'100% /* sure */. '", '100% /* sure */. '],
    ["'c:\\models\\\\old'", 'c:\\models\\old'],
    ['f(/* one */ a, % two\n b)', 'f(a b)'],
    ['café(zoë)', 'café(zoë)'],
    ['x\u00a0≤ ‘Kim’ − 1', '=<(x -(Kim 1))'],
  ])('%s', (text, expected) => expect(read(text)).toBe(expected));

  test('a full stop needs no space after it', () => {
    expect(run('end_time(3).interval(0, 1, p).% done')).toEqual(['p 0 1 true']);
  });

  test.each([
    ['CRLF and Latin-1', (text) => Buffer.from(text.replaceAll('\n', '\r\n'), 'latin1')],
    ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
    ['a byte order mark', (text) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['Ctrl-Z at the end', (text) => Buffer.from(`${text}\x1a`)],
  ])('a file with %s', (_, save) => {
    const text = "% déjà vu\nend_time(3).\ninterval(0, 1, met('Zoë', rené)).\n";
    expect(run(decodeText(save(text)))).toEqual(["met('Zoë',rené) 0 1 true"]);
  });

  test('content and specification carry no meaning', () => {
    expect(atomsOf('content(interval(0, 1, no)). specification([a, B]). interval(0, 1, yes).')).toEqual(['yes']);
  });

  test('qterm and cwa open a quoted term', () => {
    const { models } = loadModel(`qterm(end_time(7)). qterm('cwa(on(lamp, _))'). qterm(cwa('off(_)')). cwa('dry/0').`);
    expect(models[0].end).toBe(7);
    const any = { variable: '_' };
    expect(models[0].closed).toEqual([{ name: 'on', args: ['lamp', any] }, { name: 'off', args: [any] }, 'dry']);
  });

  test('simple facts, which are skimmed, mean what they do when read in full', () => {
    const facts = [
      'p(1, a)',
      'p(-2.5, n)',
      'p(-0, e)',
      'p(3)',
      'not(q)',
      'not(r)',
      'and(s, t)',
      'and(u, v)',
      'w(a)',
      'w(b)',
      'min(1, 2)',
      'min(3, 4)',
    ];
    const model = (gap) =>
      `constant(n, 7). constant(w(b), z).\n${facts.map((fact, i) => `interval([],${gap}range(${i}, 20.5), ${fact}).`).join('\n')}`;
    expect(run(model(' '))).toEqual(run(model('  ')));
    expect(run(model(' '))).toEqual(
      expect.arrayContaining(['p(-2.5,7) 1 20.5 true', 'r 5 20.5 false', 'z 9 20.5 true']),
    );
  });
});
