/** Long enough for any browser to have begun saving. */
const KEPT_FOR = 60_000;

export function download(name: string, content: Blob | string, type: string = 'text/plain'): void {
  const anchor = document.createElement('a');
  anchor.href = URL.createObjectURL(typeof content === 'string' ? new Blob([content], { type }) : content);
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), KEPT_FOR);
}
