// A model's files are recorded with its runs as text, so a workbook among them is held in Base64.
import { decodeText } from './decode.js';
import { fail } from './diagnostic.js';

const PIECE = 1 << 13;

export function isTableFile(name: unknown): name is string {
  return typeof name === 'string' && /\.(csv|tsv|txt|tab|xls[xm])$/i.test(name);
}

export function isWorkbook(name: string): boolean {
  return /\.xls[xm]$/i.test(name);
}

/** The text that stands for a file which a model uses. */
export function textOfFile(name: string, bytes: Uint8Array): string {
  if (!isWorkbook(name)) return decodeText(bytes);
  let binary = '';
  for (let at = 0; at < bytes.length; at += PIECE) binary += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  return btoa(binary);
}

export function bytesOfText(name: string, text: string): Uint8Array {
  if (!isWorkbook(name)) return new TextEncoder().encode(text);
  if (/[^A-Za-z\d+/=\s]/.test(text)) fail('not-csv', 'the option read must give a workbook in Base64', { file: name });
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
