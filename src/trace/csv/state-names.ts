import { parseAtom, parseTerm, tryParseTerm, withNarrowSigns, type TermSyntax } from '../../core/parse-term.js';
import { argsOf, makeAtom, nameOf, signature, splitSignature, type Atom, type Term } from '../../core/term.js';
import type { TraceReadOptions } from '../options.js';

/** What R makes of the header `hears(ann,bo)`. */
const MANGLED = /^([^.()\s]+)\.((?:[^.()\s]+\.+)+)$/;
const WITH_UNIT = /^(.{0,200}[\w)])(?: +\(([^(),]+)\)| *\[[^[\]]+\])$/;
const SUBSCRIPTED = /^(.{0,300}?[^\s[]) *\[([^[\]]+)\]$/;
const UNIT = /[/%°µ²]|^(ms|sec|min|mm|cm|km|kg|mg|ml|k?hz|bpm|db|mv|deg|rad|px|\d+ ?[-–] ?\d+|in \w+)$/i;

/** Matches the names in a file to the states that a model or properties mention. */
export class StateNames {
  private readonly signatures: ReadonlySet<string>;
  private readonly names: ReadonlySet<string>;
  private readonly byFolded: ReadonlyMap<string, string>;
  private readonly valued: ReadonlySet<string>;
  private readonly wanted: ReadonlySet<string>;

  constructor({ signatures = [], valued = [], wanted = [] }: TraceReadOptions) {
    this.signatures = new Set(signatures);
    this.names = new Set(signatures.map((each) => splitSignature(each)[0]));
    this.byFolded = new Map([...this.names].map((name) => [folded(name), name]));
    this.valued = new Set(valued.map(folded));
    this.wanted = new Set([...this.names, ...valued, ...wanted].map(folded));
  }

  isWanted(name: string): boolean {
    return this.wanted.has(folded(name));
  }

  /** Whether a flag says that this state has values. */
  isFlagged(name: string): boolean {
    return this.valued.has(folded(name));
  }

  /** The known state whose name differs from this at most in case and spacing, or else this one. */
  resolve(name: string): string {
    return this.names.has(name) ? name : (this.byFolded.get(folded(name)) ?? name);
  }

  atomOfCell(text: string, syntax: TermSyntax): Atom {
    const known = this.resolve(text);
    if (this.names.has(known) && !text.includes('(')) return known;
    const atom = parseAtom(text, syntax);
    return text.startsWith("'") ? atom : makeAtom(this.resolve(nameOf(atom)), argsOf(atom));
  }

  /** `Heart Rate` is `heart_rate`, and `MOOD(KIM)` is `mood(kim)`; but `mood(Kim)` is `mood('Kim')`. */
  atomOfHeader(header: string, syntax: TermSyntax): Atom {
    const text = withNarrowSigns(this.withoutUnit(header))
      .normalize()
      .replace(MANGLED, (_, name: string, args: string) => `${name}(${args.split('.').filter(Boolean).join()})`);
    if (text.startsWith("'")) return parseAtom(text, syntax);
    const [, name, rest] = /^([^(|]*)(.*)$/s.exec(text) as RegExpExecArray;
    const stateName = this.names.has(name.trim()) ? name.trim() : this.resolve(plainName(name.trim()));
    if (rest === '') return stateName;
    const atom = parseAtom(text, { ...syntax, rename: renamingUnder(text) });
    return nameOf(atom) === '|' ? atom : makeAtom(stateName, argsOf(atom));
  }

  /** `speed (km/h)` and `speed [m]` are `speed`. Round brackets hold an argument, unless it is surely a unit. */
  private withoutUnit(header: string): string {
    const [, state, round] = WITH_UNIT.exec(header) ?? [];
    if (state === undefined || header.includes("'")) return header;
    return round === undefined || state.endsWith(')') || UNIT.test(round) ? state : header;
  }

  /** Whether the cells of a state with this many other arguments are values, if that is known. */
  hasValues(name: string, arity: number): boolean | undefined {
    if (this.isFlagged(name)) return true;
    const [asTruth, asValue] = [arity, arity + 1].map((each) => this.signatures.has(signature(name, each)));
    return asTruth === asValue ? undefined : asValue;
  }
}

/** A cell as an argument. As in a header, `Ann` under `Person` is `ann`, and under `person` it is `'Ann'`. */
export function argumentOfCell(text: string, header: string, syntax: TermSyntax): Term {
  const rename = renamingUnder(header);
  if (/^[^'(]*,/.test(text)) return text;
  const term = tryParseTerm(text, { ...syntax, rename });
  return term ?? (/^(['‘]|\w+\()/.test(text) ? parseTerm(text, syntax) : text);
}

/** What stands before the square brackets at the end of a header, in a form for comparing. */
export function stemOf(header: string): string | undefined {
  const stem = header.startsWith("'") ? undefined : SUBSCRIPTED.exec(header)?.[1];
  return stem && folded(stem);
}

/** `Stock A[Entry 1, 2]` is `stock_a(entry_1,2)`. */
export function atomWithSubscripts(header: string, names: StateNames): Atom {
  const [, stem, subscripts] = SUBSCRIPTED.exec(header.normalize()) as RegExpExecArray;
  const nameOfPart = (part: string): string => plainName(part.trim().replace(/^"(.+)"$/, '$1'));
  const args = subscripts.split(',').map((part) => (/^\s*\d{1,15}\s*$/.test(part) ? Number(part) : nameOfPart(part)));
  const state = /^\w+\(.*\)$/.test(stem) ? names.atomOfHeader(stem, { loose: true }) : names.resolve(nameOfPart(stem));
  return makeAtom(nameOf(state), [...argsOf(state), ...args]);
}

/** A name that needs no quotes, from any text: `mean [fear] of turtles` gives `mean_fear_of_turtles`. */
export function identifierOf(text: string): string {
  const words = text
    .normalize()
    .split(/[^\w\u00c0-\u1fff\u3040-\ud7ff]+/)
    .filter(Boolean);
  return words.length === 0 ? text : plainName(words.join(' '));
}

/** The name by which a fact reads a column: `Openness (0-1)` is `openness`. */
export function columnNameOf(header: string): string {
  return identifierOf(header.replace(/ *(\([^()]*\)|\[[^[\]]*\])$/, '') || header);
}

/** A header that starts with a capital was typed for people, and so were the names that go with it. */
function renamingUnder(header: string): TermSyntax['rename'] {
  return header[0] === header[0]?.toLowerCase() ? undefined : plainName;
}

/** A name without its case and spacing, for comparing. */
export function folded(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_.?:@/-]/g, '');
}

function plainName(name: string): string {
  const lowered = (word: string): string =>
    word === word.toUpperCase() ? word.toLowerCase() : word[0].toLowerCase() + word.slice(1);
  return (name[0] === name[0]?.toLowerCase() ? name : name.replace(/[^\s_-]+/g, lowered)).replace(/\s+/g, '_');
}
