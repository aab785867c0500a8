const TOKEN = /'(?:[^'\\\n]|\\.)*'|\w+(?:\.\d+)?|\s+|[^]/g;
const ODD = [
  ...`( ) [ ] , . | : ' " \\ % /* - _ X [] {} 0 -1 1e308 1e-320 0.5 and not forall(x) exists([],a) pxor([]) @nil mininf
  maxinf real interval 'TRACE' 'SUBSORT'(a) x:real between(1,x) constructor __proto__ toString '' qterm(a) a|b 1/0 sum([],1)`.split(
    /\s+/,
  ),
  '\0',
  '\ud800',
  '\n',
];

/** Swaps, drops and repeats tokens, or whole terms, which keeps many of the results readable. */
export function mutate(text, { below, pick }) {
  const tokens = text.match(TOKEN);
  const termAt = (from) => {
    let to = from + 1;
    for (let open = 0; to < tokens.length && (open > 0 || tokens[to] === '('); to++)
      open += Number(tokens[to] === '(') - Number(tokens[to] === ')');
    return to - from;
  };
  const word = () => pick([...tokens.keys()].filter((i) => /^[\w']/.test(tokens[i])));
  for (let edits = 1 + below(2); edits > 0; edits--) {
    const [anywhere, here, there] = [below(tokens.length), word(), word()];
    const kind = below(8);
    if (kind === 0) tokens.splice(anywhere, 1 + below(3));
    else if (kind === 1) tokens.splice(anywhere, 0, pick(ODD));
    else if (kind < 4) tokens.splice(here, termAt(here), pick(ODD));
    else if (kind < 6) tokens[here] = tokens[there];
    else tokens.splice(here, termAt(here), ...tokens.slice(there, there + termAt(there)));
  }
  return tokens.join('');
}
