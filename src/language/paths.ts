const ABSOLUTE = /^([a-z]:)?\//i;

/** The name of the file that `path` means when it is written in the file `from`. */
export function joinPath(from: string, path: string): string {
  const [base, relative] = [from, path].map((name) => name.replaceAll('\\', '/'));
  return normalisePath(ABSOLUTE.test(relative) ? relative : base.slice(0, base.lastIndexOf('/') + 1) + relative);
}

/** Without `.` and needless `..`, so that one file has one name. */
export function normalisePath(path: string): string {
  const root = /^(\/\/?|[a-z]:\/)?/i.exec(path)![0];
  const parts: string[] = [];
  for (const part of path.slice(root.length).split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return root + parts.join('/');
}
