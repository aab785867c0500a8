import { LanguageService } from '../../src/index.js';

/** A service over these files. `‸` marks the cursor in one of them. */
export function open(given: string | Record<string, string>) {
  const marked = Object.entries(typeof given === 'string' ? { 'm.leadsto': given } : given);
  const texts = new Map(marked.map(([name, text]) => [name, text.replace('‸', '')]));
  const [file, text] = marked.find(([, each]) => each.includes('‸')) ?? marked[0];
  const service = new LanguageService({ read: (name) => texts.get(name), list: () => texts.keys() });
  return { service, texts, file, offset: text.indexOf('‸') };
}

export function apply(texts: Map<string, string>, edits) {
  for (const { span, text } of edits.toSorted((a, b) => b.span.from - a.span.from)) {
    const old = texts.get(span.source.name)!;
    texts.set(span.source.name, old.slice(0, span.from) + text + old.slice(span.to));
  }
  return texts;
}

/** The texts after a rename. */
export function renamed(given: string | Record<string, string>, name: string) {
  const { service, texts, file, offset } = open(given);
  apply(texts, service.rename(file, offset, name));
  return typeof given === 'string' ? texts.get(file) : Object.fromEntries(texts);
}

export const lineOf = ({ source, from }) => `${source.name}:${source.text.slice(0, from).split('\n').length}`;

export const MOODS = `sort Agent = ann, bo
sort Place = home, work, road(Place, Place)
param rate = 0.3 in 0 to 1  # How fast moods spread.
param mode = calm in calm, tense
# From 0 to 1.
state mood(Agent): real
state hears(Agent, Agent), where_is(Agent): Place, sings(Agent)
function gap(A, B) = mood(A) - mood(B)
given mood(A) = 0.5 initially
rule contagion: mood(A) = M and hears(A, B) ->> mood(A) = M + rate * gap(B, A)
rule song: hears(A, B) and gap(A, B) > 0 ->> sings(A)
property happy: always mood(ann) > 0
`;
