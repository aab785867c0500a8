const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));

/** These open a declaration when they are first on their line. */
export const DECLARATION_WORDS = words(
  'sort param set time lambda state open closed persistent input function use given rule define property experiment draw',
);

/** These may come before `state`, in any order. */
export const STATE_WORDS = words('open closed persistent input');

/** These open a line of an experiment. */
export const EXPERIMENT_WORDS = words(
  'set input variant vary sample repeat seed until measure check expect claim baseline',
);

/** The only words that must be quoted to serve as names. */
export const RESERVED_WORDS = words('and or not implies forall exists if then else mod otherwise where');

export const PATTERN_WORDS = words('always never eventually whenever obeys');

/** These join what precedes them to what follows, so a word before one of them is a plain name. */
export const JOINING_WORDS = words(
  'and or implies then else mod otherwise where at in is to from for by of within between after up until since before ' +
    'becomes rises falls settles',
);

export const COMPARISONS = words('= != < <= > >=');

export const BUILTIN_SORTS = words('real integer any time trace');

/** Papers write the built-in sorts in capitals. A sort of the model's own with such a name comes first. */
export const SORTS_OF_PAPERS = words('REAL INTEGER TIME TRACE');

/** A name may follow these, so the quote in `given'Deep Blue'` opens one. After any other word it is a prime. */
export const WORDS_BEFORE_NAMES = words(
  [...DECLARATION_WORDS, ...EXPERIMENT_WORDS, ...RESERVED_WORDS, ...PATTERN_WORDS, ...JOINING_WORDS].join(' ') +
    ' step every while when during least most with order no initial final trace traces hide path marker circle cells' +
    ' showing nodes edges',
);
