import { positionOf, type Span } from '../../core/diagnostic.js';
import type { Hover, StateUse } from '../../library/language-service.js';

const MOST_USES = 20;

/** How each part of a hover is written. Whatever a model holds stays text. */
interface Style {
  text(text: string): string;
  code(text: string): string;
  block(text: string): string;
  link(text: string, target: string): string;
}

const same = (text: string): string => text;
const PLAIN: Style = { text: same, code: same, block: same, link: same };

const MARKDOWN: Style = {
  text: (text) =>
    text
      .replace(/[\\`*[\]<&~|$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^ *[-+#>=]/gmu, (sign) =>
        sign.replace(/\S/, '\\$&'),
      )
      .replace(/\n(?=.)/g, '  \n'),
  code: (text) => (text.includes('`') ? `${fence(text, 1)} ${text} ${fence(text, 1)}` : `\`${text}\``),
  block: (text) => `${fence(text, 3)}leadsto\n${text}\n${fence(text, 3)}`,
  link: (text, target) => `[${MARKDOWN.text(text)}](<${target}>)`,
};

function fence(text: string, least: number): string {
  return '`'.repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

/** `uriOf` is for an editor that follows links to lines. */
export function formatHover(hover: Hover, isMarkdown: boolean, uriOf?: (name: string) => string): string {
  const style = isMarkdown ? MARKDOWN : PLAIN;
  const place = (span: Span): string => {
    const { line } = positionOf(span);
    const text = `${span.source.name.split('/').at(-1)}:${line}`;
    return uriOf ? style.link(text, `${uriOf(span.source.name)}#L${line}`) : style.text(text);
  };
  const list = (heading: string, uses: readonly StateUse[]): string => {
    const lines = uses.slice(0, MOST_USES).map(({ label, span, through }) => {
      return `- ${style.code(label)}${through ? ` through ${style.code(through)}` : ''}, ${place(span)}`;
    });
    if (uses.length > MOST_USES) lines.push(`- and ${uses.length - MOST_USES} more, which are among its references`);
    return uses.length > 0 ? [`${heading}:`, ...lines].join('\n') : `${heading} nothing.`;
  };
  const { declaration, comment, note = '', declaredAt, span, usage } = hover;
  return [
    style.block(declaration),
    style.text(comment),
    style.text(note),
    declaredAt && declaredAt.source.name !== span.source.name && `Declared in ${place(declaredAt)}.`,
    usage && list('Produced by', usage.producers),
    usage && list('Read by', usage.readers),
  ]
    .filter(Boolean)
    .join('\n\n');
}
