const ABSOLUTE = /^([a-z]:)?\//i;

/** The name of the file that `path` means when it is written in the file `from`. */
export function joinPath(from: string, path: string): string {
  const [base, relative] = [from, path].map((name) => name.replaceAll('\\', '/'));
  return normalisePath(ABSOLUTE.test(relative) ? relative : base.slice(0, base.lastIndexOf('/') + 1) + relative);
}

/** Without `.` and needless `..`, so that one file has one name. */
export function normalisePath(path: string): string {
  const root = /^(\/\/?|[a-z]:\/)?/i.exec(path)![0];
  return root + normaliseParts(path.slice(root.length).split('/')).join('/');
}

export function normaliseParts(parts: readonly string[]): string[] {
  const kept: string[] = [];
  for (const part of parts) {
    if (part === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (part !== '.' && part !== '') kept.push(part);
  }
  return kept;
}

/** In lower case, with its point; empty if there is none. */
export function extensionOf(name: string): string {
  return /\.[^./\\]+$/.exec(name)?.[0].toLowerCase() ?? '';
}
