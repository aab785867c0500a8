// The grammar is recursive. Its smaller parts descend through these, and so need not import the two files that import
// them.
import type { Cursor } from './cursor.js';
import type { Node } from './tree.js';

export const parseFormula = (cursor: Cursor): Node => cursor.grammar.parseFormula(cursor);
export const parseStateFormula = (cursor: Cursor): Node => cursor.grammar.parseStateFormula(cursor);
export const parseLiteral = (cursor: Cursor, inPattern?: boolean): Node =>
  cursor.grammar.parseLiteral(cursor, inPattern);
export const parseExpression = (cursor: Cursor): Node => cursor.grammar.parseExpression(cursor);
export const parseRangeOrExpression = (cursor: Cursor): Node => cursor.grammar.parseRangeOrExpression(cursor);
export const parsePrimary = (cursor: Cursor): Node => cursor.grammar.parsePrimary(cursor);
export const parseTime = (cursor: Cursor): Node => cursor.grammar.parseTime(cursor);
