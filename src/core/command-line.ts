/** One word of a POSIX shell, whatever it holds. */
export function posixWord(text: string): string {
  return /^[\w./:=@,+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * Double quotes are the only ones that cmd and PowerShell share. PowerShell still reads $ and ` inside them, so a word
 * with those gets its single quotes.
 */
function windowsWord(text: string): string {
  if (/^[\w./:=+-]+$/.test(text)) return text;
  if (/[$`"“”„]/.test(text)) return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  // A program takes backslashes before a quote for escapes.
  return `"${text.replace(/\\+$/, '$&$&')}"`;
}

/** A leadsto command that is ready to be pasted into this system's shell. */
export function commandLine(...words: readonly string[]): string {
  const platform = (globalThis as { process?: { platform?: string } }).process?.platform;
  return ['leadsto', ...words].map(platform === 'win32' ? windowsWord : posixWord).join(' ');
}
