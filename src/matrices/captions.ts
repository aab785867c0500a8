import { cellOf } from './matlab/array.js';
import type { Script } from './matlab/script.js';
import { isSymbol } from './matlab/tokens.js';
import type { RoleMatrix, Roles } from './roles.js';

/** For each state, the words that the file has for it. */
export type Captions = readonly (string | undefined)[];

/** `X3 urge`, `x_{3} = urge`, `3: urge`, `state 3 (urge)` */
const NUMBERED = /^(?:state\s*)?(x_?\{?\s*)?(\d+)\}?(?![\d.]\d|\p{L})[\s:=.,)\-–—_]*(.*)$/iu;

/** From the comments beside the rows of a matrix, from a list in comments, or from a plot's legend. */
export function captionsOf(script: Script, roles: Roles): Captions {
  const [count] = roles.mb.shape;
  const beside = [roles.mb, roles.mcwv, roles.iv, roles.msv, roles.mcfwv].map((matrix) => besideRows(matrix, script));
  const listed = script.comments.flatMap(({ text }) => text.split(/[,;]?\s+(?=x_?\d+\s*[=:])/i));
  const sources = [
    ...beside.map((texts) => (texts.some((text) => text && /^x_?\{?\d/i.test(text)) ? inOrder(texts) : [])),
    byNumber(listed, count),
    ...legendsIn(script).map((texts) => (texts.length === count ? inOrder(texts) : byNumber(texts, count))),
    ...beside.map(inOrder),
  ];
  // A remark on a few rows, or the same remark on many, is not a list of names.
  const lists = sources.filter((texts) => new Set(texts.filter(Boolean)).size * 2 >= count);
  return Array.from({ length: count }, (_, state) => lists.find((texts) => texts[state])?.[state]);
}

/** The comment at the end of each row that has a line to itself. */
function besideRows(matrix: RoleMatrix, { comments }: Script): Captions {
  const [rows, columns] = matrix.shape;
  return Array.from({ length: rows }, (_, row) => {
    const { source, to } = cellOf(matrix, row, columns - 1)!.span;
    const comment = comments.find(({ from }) => from >= to);
    const before = row > 0 ? source.text.slice(cellOf(matrix, row - 1)!.span.to, to) : '\n';
    const isAlone = comment && /[\r\n]/.test(before) && /^[ \t,;\]')]*$/.test(source.text.slice(to, comment.from));
    return isAlone ? comment.text : undefined;
  });
}

function inOrder(texts: Captions): Captions {
  return texts.map((text, state) => {
    const [, x, number, rest] = NUMBERED.exec(text ?? '') ?? [];
    return tidy(
      x || Number(number) === state + 1 ? rest : text?.replace(new RegExp(`\\(?\\bx${state + 1}\\)?$`, 'i'), ''),
    );
  });
}

function byNumber(texts: readonly string[], count: number): Captions {
  const captions = Array<string | undefined>(count).fill(undefined);
  for (const text of texts) {
    const [, x, number, rest] = NUMBERED.exec(text) ?? [];
    if (x && Number(number) >= 1 && Number(number) <= count) captions[Number(number) - 1] ??= tidy(rest);
  }
  return captions;
}

/** A row of numbers that was commented out is no caption. */
function tidy(text: string | undefined): string | undefined {
  const trimmed = text?.trim().replace(/^\((.*)\)$/, '$1');
  return trimmed && /\p{L}/u.test(trimmed.replace(/nan/gi, '')) ? trimmed : undefined;
}

const LEGEND_OPTION = /^(location|orientation|font\w+|numcolumns|interpreter|box|textcolor|position|autoupdate)$/i;

/** The labels of each `legend(...)`, and of each list of texts that the script keeps in a variable. */
function legendsIn({ statements }: Script): string[][] {
  return statements
    .filter(
      (tokens) =>
        tokens.some(({ kind, text }) => kind === 'name' && text === 'legend') ||
        (isSymbol(tokens[1], '=') && isSymbol(tokens[2], '{', '[')),
    )
    .map((tokens) => {
      const texts = tokens.filter(({ kind }) => kind === 'string').map(({ text }) => text);
      const option = texts.findIndex((text) => LEGEND_OPTION.test(text));
      return option < 0 ? texts : texts.slice(0, option);
    });
}

/** The prose with which the file opens. */
export function prefaceOf({ comments, statements }: Script): string[] {
  const start = statements[0]?.[0].from ?? 0;
  return comments.filter(({ to, text }) => to <= start && /\p{L}/u.test(text)).map(({ text }) => text);
}
