import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, hoverTooltip, type Tooltip } from '@codemirror/view';
import { create } from 'd3';
import { positionOf } from '../../src/core/diagnostic.js';
import type { Span } from '../../src/index.js';
import type { Hover, StateUse } from '../../src/library/language-service.js';
import type { App } from '../app.js';
import { add, link, type Box } from '../dom.js';
import { Engine } from '../live/engine.js';
import { sourcesOf } from '../live/runs.js';
import type { Caret } from '../work/assist.js';
import { baseName } from '../work/workspace.js';

/** CodeMirror's names for its icons. */
const ICONS: Record<string, string | undefined> = {
  state: 'property',
  parameter: 'constant',
  sort: 'type',
  term: 'enum',
  builtin: 'function',
  rule: 'method',
  property: 'interface',
};

const THEME = EditorView.theme({
  '.meaning': { maxWidth: 'min(34em, 90vw)', maxHeight: '20em', overflow: 'auto', padding: '6px 8px' },
  '.meaning :is(pre, p, ul)': { margin: '0 0 4px', whiteSpace: 'pre-wrap' },
  '.meaning ul': { paddingLeft: '1.5em' },
  '.meaning b': { color: 'var(--muted)' },
  '.cm-completionInfo': { whiteSpace: 'pre-wrap' },
  '.cm-completionDetail': { fontStyle: 'normal', opacity: '0.75', marginLeft: '1.5em' },
});

/** Hover and completion. They have a worker of their own, since the other may be deep in a run. */
export class Assistant {
  private worker?: Engine;

  constructor(private readonly app: App) {}

  extensionFor(id: string): Extension {
    const autocomplete = (context: CompletionContext): Promise<CompletionResult | null> => this.complete(id, context);
    return [
      EditorState.languageData.of(() => [{ autocomplete }]),
      hoverTooltip((view, offset) => this.hover(id, view.state, offset), { hideOnChange: true }),
      THEME,
    ];
  }

  private get engine(): Engine {
    return (this.worker ??= new Engine(this.app.engine.script));
  }

  private caret(id: string, state: EditorState, offset: number): Caret {
    const { workspace } = this.app.evaluation;
    const project = workspace.projects.find(({ files }) => files.some(([, each]) => each === id));
    const file = project?.files.find(([, each]) => each === id)?.[0] ?? id;
    const others = project ? sourcesOf(project, workspace, this.app.state) : [];
    // The editor's own text, since it counts a CRLF as one character.
    const sources = [{ name: file, text: state.doc.toString() }, ...others.filter(({ name }) => name !== file)];
    return { sources, file, offset };
  }

  private async complete(id: string, context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\p{L}\p{N}_"|(]/u)) return null;
    const found = await this.engine.call('complete', [this.caret(id, context.state, context.pos)]);
    if (!found) return null;
    const options = found.items.map(({ text, kind, detail, comment }, rank) => ({
      label: text,
      type: ICONS[kind] ?? kind,
      detail,
      info: comment,
      boost: 99 - (198 * rank) / found.items.length,
    }));
    return { from: found.span.from, options, validFor: /^[\p{L}_][\p{L}\p{N}_]*$/u };
  }

  private async hover(id: string, state: EditorState, offset: number): Promise<Tooltip | null> {
    const found = await this.engine.call('hover', [this.caret(id, state, offset)]);
    return found ? { pos: found.span.from, end: found.span.to, create: () => ({ dom: this.describe(found) }) } : null;
  }

  private describe({ declaration, comment, note, declaredAt, usage }: Hover): HTMLElement {
    const box = create('div').attr('class', 'meaning') as unknown as Box;
    const place = (parent: Box, span: Span): void => {
      const text = `${baseName(span.source.name)}:${positionOf(span).line}`;
      if (this.app.fileOf(span)) link(parent, text, () => this.app.showSource(span));
      else add(parent, 'span', undefined, text);
    };
    const list = (heading: string, uses: readonly StateUse[]): void => {
      add(add(box, 'p'), 'b', undefined, uses.length > 0 ? heading : `${heading} nothing`);
      const items = add(box, 'ul');
      for (const { label, through, span } of uses)
        place(add(items, 'li', undefined, `${label}${through ? ` through ${through}` : ''}, `), span);
    };
    add(box, 'pre', undefined, declaration);
    for (const text of [comment, note]) if (text) add(box, 'p', undefined, text);
    if (declaredAt) place(add(box, 'p', undefined, 'Declared in '), declaredAt);
    if (usage) list('Produced by', usage.producers);
    if (usage) list('Read by', usage.readers);
    return box.node()!;
  }
}
