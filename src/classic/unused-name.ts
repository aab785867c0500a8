/** The first of `name`, `name_2`, `name_3` and so on that is not taken. */
export function unusedName(name: string, isTaken: (name: string) => boolean, joint: string = '_'): string {
  let unused = name;
  for (let count = 2; isTaken(unused); count++) unused = `${name}${joint}${count}`;
  return unused;
}
