const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '\\': '\\',
  "'": "'",
  '"': '"',
  '`': '`',
  '\n': '',
  '\r': '',
  '\r\n': '',
};

const PIECE = /\\(?:x([\da-fA-F]{1,5})\\|([0-7]{1,6})\\|u([\da-fA-F]{4})|(\r\n|[^]))|[^]/y;

/** The marks that may close a quoted name. Word processors curl quotes, and not always the right way round. */
export function closersOf(opener: string): string | undefined {
  if (opener === "'" || opener === '"' || opener === '`') return opener;
  if (opener === '‘' || opener === '’') return "’‘'";
  return opener === '“' || opener === '”' ? '”“"' : undefined;
}

/** Reads the name whose opening quote is at `from`. Gives nothing if the line ends first. */
export function readQuoted(text: string, from: number, closers: string): { name: string; to: number } | undefined {
  let name = '';
  let plainFrom = from + 1;
  for (let at = plainFrom; at < text.length;) {
    const character = text[at];
    if (character === '\n' || character === '\r') break;
    const closes = closers.includes(character);
    if (!closes && character !== '\\') {
      at++;
      continue;
    }
    name += text.slice(plainFrom, at);
    if (closes && text[at + 1] !== character) return { name, to: at + 1 };
    const [meaning, length] = closes ? [character, 2] : readEscape(text, at);
    name += meaning;
    plainFrom = at += length;
  }
  return undefined;
}

function readEscape(text: string, at: number): [meaning: string, length: number] {
  PIECE.lastIndex = at;
  const [whole, hex, octal, unicode, letter] = PIECE.exec(text) as RegExpExecArray;
  const code = octal ? parseInt(octal, 8) : parseInt(hex ?? unicode, 16);
  // An unknown escape is most likely part of a Windows path, and stays as it is.
  return [Number.isNaN(code) ? (ESCAPES[letter] ?? whole) : String.fromCodePoint(code), whole.length];
}
