// Any text as LaTeX that pdflatex takes with no package but amssymb, in the font encodings OT1 and T1.
import type { WordStyle } from '../math/box.js';
import { LETTERS, Measure } from '../math/measure.js';

/** `α alpha β beta` as a table of characters and commands. */
function commands(pairs: string, write: (name: string) => string): [string, string][] {
  return [...pairs.matchAll(/(\S) (\S+)/gu)].map(([, character, name]) => [character, write(name)]);
}

const GREEK = new Map([
  ...commands(
    'α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ϑ vartheta ι iota κ kappa λ lambda μ mu ' +
      'µ mu ν nu ξ xi π pi ϖ varpi ρ rho ϱ varrho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega ' +
      'Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega',
    (name) => `\\${name}`,
  ),
  ...commands('Α A Β B Ε E Ζ Z Η H Ι I Κ K Μ M Ν N Ο O Ρ P Τ T Χ X', (letter) => `\\mathrm{${letter}}`),
  ['ο', 'o'],
]);

const CHARACTERS = new Map([
  ...[...'#$%&_{}'].map((character): [string, string] => [character, `\\${character}`]),
  // After a line break, these two would be read as its options.
  ...[...'[*'].map((character): [string, string] => [character, `{${character}}`]),
  ...commands(
    '\\ textbackslash ~ textasciitilde ^ textasciicircum < textless > textgreater | textbar ` textasciigrave ß ss æ ae Æ AE ' +
      'œ oe Œ OE ø o Ø O ł l Ł L ı i ȷ j ‘ textquoteleft ’ textquoteright “ textquotedblleft ” textquotedblright – textendash ' +
      '— textemdash … ldots § S ¶ P † dag ‡ ddag © copyright ® textregistered ™ texttrademark £ pounds € texteuro ¥ textyen ' +
      '¢ textcent ° textdegree ‰ textperthousand • textbullet ¡ textexclamdown ¿ textquestiondown ´ textasciiacute ' +
      '½ textonehalf ¼ textonequarter ¾ textthreequarters ✓ checkmark',
    (name) => `{\\${name}}`,
  ),
  ...commands(
    'ð dh Ð DH þ th Þ TH đ dj Đ DJ ŋ ng Ŋ NG « guillemotleft » guillemotright ‹ guilsinglleft › guilsinglright ' +
      '„ quotedblbase ‚ quotesinglbase " textquotedbl',
    (name) => `{\\fontencoding{T1}\\selectfont\\${name}}`,
  ),
  ...commands(
    '∀ forall ∃ exists ∄ nexists ¬ neg ∧ wedge ∨ vee ⇒ Rightarrow ⟹ Longrightarrow ⇐ Leftarrow ⇔ Leftrightarrow → rightarrow ' +
      '← leftarrow ↔ leftrightarrow ↑ uparrow ↓ downarrow ↦ mapsto ↠ twoheadrightarrow ≤ leq ≥ geq ⩽ leqslant ⩾ geqslant ≠ neq ' +
      '≈ approx ≡ equiv ∼ sim ≃ simeq ∝ propto ≪ ll ≫ gg ∈ in ∉ notin ⊂ subset ⊆ subseteq ⊃ supset ⊇ supseteq ∪ cup ∩ cap ' +
      '∅ emptyset ⊨ vDash ⊭ nvDash ⊢ vdash ⊤ top ⊥ bot × times ÷ div · cdot ⋅ cdot ∗ ast ∘ circ ± pm ∓ mp ∞ infty ∑ sum ∏ prod ' +
      '∫ int ∂ partial ∇ nabla √ surd ∆ Delta ℓ ell ⟨ langle ⟩ rangle ⊕ oplus ⊗ otimes □ square ◇ lozenge ★ bigstar ∎ blacksquare',
    (name) => `\\ensuremath{\\${name}}`,
  ),
  ...commands('ℝ R ℕ N ℤ Z ℚ Q ℂ C', (letter) => `\\ensuremath{\\mathbb{${letter}}}`),
  ...commands("− - ′ ' ″ ''", (tex) => `\\ensuremath{${tex}}`),
  ...commands('‐ - ‑ - ‒ -- ― ---', (tex) => tex),
  ...[...GREEK].map(([letter, tex]): [string, string] => [letter, `\\ensuremath{${tex}}`]),
]);

const ACCENTS = new Map(
  commands(
    '\u0300 ` \u0301 \' \u0302 ^ \u0303 ~ \u0304 = \u0306 u \u0307 . \u0308 " \u030a r \u030b H \u030c v \u0323 d \u0327 c \u0331 b \u0328 k \u0326 textcommabelow',
    (name) => name,
  ),
);

const MATH_ACCENTS = new Map(
  commands('\u0300 grave \u0301 acute \u0302 hat \u0303 tilde \u0304 bar \u0307 dot \u0308 ddot', (name) => name),
);

/** Under pdflatex a character that the standard fonts lack is shown as its code. XeLaTeX and LuaLaTeX try the font. */
export const RARE_CHARACTER =
  '\\providecommand{\\leadstochar}[2]{\\ifdefined\\Umathcode\\iffontchar\\font"#1 #2\\else\\mbox{\\scriptsize[U+#1]}\\fi' +
  '\\else\\mbox{\\scriptsize[U+#1]}\\fi}';

/** A letter with its accents, or nothing if the standard fonts lack it. */
function texOfLetter(letter: string): string | undefined {
  const known = CHARACTERS.get(letter) ?? (/^[ -~]$/.test(letter) ? letter : undefined);
  if (known !== undefined) return known;
  if (/^[\u2500-\u257f]$/.test(letter)) return /[─━═]/.test(letter) ? '-' : /[│┃║]/.test(letter) ? '{\\textbar}' : '+';
  const [base, ...marks] = letter.normalize('NFD');
  if (GREEK.has(base) && marks.length > 0 && marks.every((mark) => MATH_ACCENTS.has(mark)))
    return `\\ensuremath{${marks.reduce((tex, mark) => `\\${MATH_ACCENTS.get(mark)}{${tex}}`, GREEK.get(base)!)}}`;
  if (marks.length > 0) {
    const plain = /^[ij]$/.test(base) && marks.some((mark) => mark < '\u0316') ? `\\${base}` : texOfLetter(base);
    if (plain === undefined || !/\p{L}/u.test(base) || marks.length > 2 || !marks.every((mark) => ACCENTS.has(mark)))
      return undefined;
    const accented = marks.reduce((tex, mark) => `\\${ACCENTS.get(mark)}{${tex}}`, plain);
    return marks.includes('\u0328') ? `{\\fontencoding{T1}\\selectfont${accented}}` : accented;
  }
  const parts = [...letter.normalize('NFKC')];
  if (parts.join('') === letter || /\p{M}/u.test(parts.join(''))) return undefined;
  const texs = parts.map(texOfLetter);
  if (texs.includes(undefined)) return undefined;
  const place = /[²³¹ⁱ⁰-ⁿªº]/.test(letter) ? 'textsuperscript' : /[₀-ₜ]/.test(letter) ? 'textsubscript' : '';
  return place ? `\\${place}{${texs.join('')}}` : texs.join('');
}

/** TeX would join these into a dash, a quote or an inverted mark. */
const LIGATURES = /(?<=([-',]))(?=\1)/g;
/** In ems. */
const WIDTH_OF_CODE = 4.4;

export class LatexText {
  /** The characters that had to be shown as their codes. */
  readonly rare = new Set<string>();

  readonly measure = new Measure((character) => (texOfLetter(character) === undefined ? WIDTH_OF_CODE : undefined));

  /** Text that does not break. */
  plain(text: string): string {
    return (text.match(LETTERS) ?? [])
      .map((letter) => this.letter(letter))
      .join('')
      .replace(LIGATURES, '{}');
  }

  /** Running text, with its quotes curled. A name or an address that is more than `longest` ems wide may break. */
  prose(text: string, longest: number): string {
    const curled = text
      .replace(/(^|[\s([{])'(?=\S)/g, '$1‘')
      .replace(/(^|[\s([{])"(?=\S)/g, '$1“')
      .replaceAll('"', '”');
    return this.breakable(curled, longest);
  }

  breakable(text: string, longest: number): string {
    // In the encoding T1, an underscore is half as wide again as a letter.
    const isLong = (piece: string): boolean => this.measure.text(piece.replaceAll('_', 'O')) * 1.05 > longest;
    const letterByLetter = (piece: string): string =>
      (piece.match(LETTERS) ?? []).map((letter) => this.plain(letter)).join('\\penalty500{}');
    const broken = (token: string): string =>
      token
        .split(/(?<=[_/])(?!\/)/)
        .map((piece) => (isLong(piece) && !/^[a-z]{1,20}\W?$/.test(piece) ? letterByLetter(piece) : this.plain(piece)))
        .join('\\allowbreak{}');
    return text.replace(/\S+|\s+/g, (token) =>
      /\s/.test(token) ? (token === '\u00a0' ? '~' : ' ') : isLong(token) ? broken(token) : this.plain(token),
    );
  }

  /** A name in a formula. */
  word(text: string, style: WordStyle): string {
    if (GREEK.has(text)) return `${GREEK.get(text)} `;
    if (style === 'variable' && /^[a-zA-Z]$/.test(text)) return text;
    const [inMath, inText] = {
      name: ['mathrm', 'textnormal'],
      variable: ['mathit', 'textit'],
      keyword: ['mathbf', 'textbf'],
    }[style];
    return /^\w+$/.test(text) ? `\\${inMath}{${text.replaceAll('_', '\\_')}}` : `\\${inText}{${this.plain(text)}}`;
  }

  private letter(letter: string): string {
    const tex = texOfLetter(letter);
    if (tex !== undefined) return tex;
    const codes = [...letter].map((character) => {
      if (/[\s\p{Cc}]/u.test(character)) return ' ';
      if (/[\p{Cf}\ufe00-\ufe0f]/u.test(character)) return '';
      const known = texOfLetter(character);
      if (known !== undefined) return known;
      this.rare.add(character);
      const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
      return `\\leadstochar{${code}}{${/[\p{Cs}\ufffd-\uffff]/u.test(character) ? '?' : character}}`;
    });
    return codes.join('');
  }
}
