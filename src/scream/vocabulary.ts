import { error, warning, type Diagnostic, type Span } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { countedOrNo } from '../core/text.js';
import { DEFAULT_FUZZY_SETS, DEFAULT_FUZZY_WIDTH } from './settings.js';
import { ofKind, type Name, type Statement } from './syntax.js';

/** A concept or an action, where it was first named. */
export interface Entry {
  readonly slots: number;
  readonly span: Span;
}

export interface Emotion {
  readonly span: Span;
  readonly width: number;
  /** The centre of each fuzzy set, by the name of its concept, such as `fear::High`. */
  readonly centres: ReadonlyMap<string, number>;
}

/** The names that a model declares and uses. Faults in them go to `diagnostics`. */
export class Vocabulary {
  readonly concepts = new Map<string, Entry>();
  readonly actions = new Map<string, Entry>();
  readonly emotions = new Map<string, Emotion>();

  constructor(
    statements: readonly Statement[],
    private readonly diagnostics: Diagnostic[],
  ) {
    const all = [...statements, ...ofKind(statements, 'profile').flatMap((profile) => profile.body)];
    this.declareEmotions(all);
    for (const { name, slots } of ofKind(all, 'c', 'S', 'XQ')) this.enter(this.concepts, name, slots.length);
    this.resolveUses(all);
  }

  private declareEmotions(statements: readonly Statement[]): void {
    for (const { name, sets, width } of ofKind(statements, 'fuzzy')) {
      const centres = sets.map((set): [string, number] => [set.name.text, set.quantity.value]);
      this.declareEmotion(name, centres, width);
    }
    for (const { emotion } of ofKind(statements, 'cee').flatMap((statement) => statement.effects)) {
      if (this.emotions.has(emotion.text)) continue;
      const suggestion = didYouMean(emotion.text, this.emotions.keys());
      if (suggestion) {
        const message = `${emotion.text} is taken as an emotion of its own.`;
        this.diagnostics.push(warning('scream-new-emotion', message, { span: emotion.span, suggestion }));
      }
      this.declareEmotion(emotion, Object.entries(DEFAULT_FUZZY_SETS), DEFAULT_FUZZY_WIDTH);
    }
  }

  private declareEmotion({ text, span }: Name, sets: readonly [string, number][], width: number): void {
    const centres = new Map(sets.map(([set, centre]) => [`${text}::${set}`, centre]));
    this.emotions.set(text, { span, width, centres });
    for (const concept of centres.keys()) this.enter(this.concepts, { text: concept, span }, 0);
  }

  /** Uses that show a concept's slots come first, so that they settle the slots of one that is not declared. */
  private resolveUses(statements: readonly Statement[]): void {
    const declared = [...this.concepts.keys()];
    const use = (name: Name, slots?: number): void => {
      if (!this.concepts.has(name.text)) this.diagnostics.push(undeclared(name, slots ?? 0, declared));
      this.enter(this.concepts, name, slots ?? this.concepts.get(name.text)?.slots ?? 0);
    };
    for (const { links } of ofKind(statements, 'S', 'XQ')) links.forEach((cue) => use(cue.name, cue.args.length));
    for (const { name, slots, links } of ofKind(statements, 'ca')) {
      use(name, slots.length);
      for (const action of links) this.enter(this.actions, action.name, action.args.length);
    }
    for (const { name } of ofKind(statements, 'raw')) use(name, 0);
    for (const { name } of ofKind(statements, 'cee', 'sa')) use(name);
    for (const { targets } of ofKind(statements, 'sa')) targets.forEach((target) => use(target.name));
    declared.push(...this.emotions.keys());
    for (const { name } of ofKind(statements, 'rise', 'decay')) if (!this.emotions.has(name.text)) use(name);
  }

  private enter(entries: Map<string, Entry>, { text, span }: Name, slots: number): void {
    const first = entries.get(text);
    if (first === undefined) entries.set(text, { slots, span });
    else if (first.slots !== slots) {
      const message = `${text} has ${countedOrNo(first.slots, 'slot')}, and is used here with ${countedOrNo(slots, 'slot')}.`;
      const notes = [{ message: 'It gets its slots here.', span: first.span }];
      this.diagnostics.push(error('scream-slots', message, { span, notes }));
    }
  }
}

/** The paper prints patterns without their declarations, so only a likely slip of the keyboard is an error. */
function undeclared({ text, span }: Name, slots: number, declared: readonly string[]): Diagnostic {
  const declaration = `c ${text} {${Array.from({ length: slots }, (_, i) => `ID${i + 1}`).join(' ')}}`;
  const guess = didYouMean(text, declared);
  if (guess !== undefined) {
    const suggestion = `${guess} If not, declare it: ${declaration}`;
    return error('scream-unknown-name', `There is no concept ${text}.`, { span, suggestion });
  }
  const message = `${text} is not declared, and is taken as an input concept.`;
  return warning('scream-undeclared', message, { span, suggestion: `Declare it: ${declaration}` });
}
