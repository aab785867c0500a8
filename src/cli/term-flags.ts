import { InvalidArgumentError, Option } from 'commander';
import { LeadstoError } from '../core/diagnostic.js';
import { parsePattern, parseTerm } from '../core/parse-term.js';
import { isTableFile } from '../core/table-file.js';
import type { Term } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import { repeated } from './flags.js';

/** `--set NAME=VALUE`, which gives `Settings`. */
export function setOption(): Option {
  return new Option('--set <name=value>', 'set a parameter, or a classic constant (repeatable)').argParser(addSetting);
}

/** `--only PATTERN`, which gives a list of patterns. */
export function onlyOption(description: string): Option {
  return new Option('--only <pattern>', `${description} (repeatable)`).argParser(repeated(asArgument(parsePattern)));
}

/** A parameter's value. A shell eats the quotes of `'Deep Blue'`, so plain words are a name without them. */
export function parseValue(text: string): Term {
  const value = text.trim();
  if (/^[+-]?\d+,\d+$/.test(value)) throw new InvalidArgumentError(`Write ${value.replace(',', '.')}, with a point.`);
  const isWords = /^[A-Za-z\u00c0-\u1fff][\w\u00c0-\u1fff -]*$/.test(value);
  return isWords || isTableFile(value) ? value : asArgument(parseTerm)(value);
}

function addSetting(text: string, earlier: Settings = {}): Settings {
  const [, name, value] = /^\s*([^=]+?)\s*=\s*(\S.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE, such as rate=0.5.');
  return { ...earlier, [name]: parseValue(value) };
}

/** Has commander report a parser's error, so that the message names the flag. */
export function asArgument<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text);
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      const [{ message, suggestion }] = thrown.diagnostics;
      throw new InvalidArgumentError(suggestion ? `${message.replace(/\.$/, '')}. ${suggestion}` : message);
    }
  };
}
