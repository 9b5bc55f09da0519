/** Any character but printable ASCII, a tab or a line break. */
const NOT_PLAIN_ASCII = /[^\t\r\n -~]/;

/** The combining accents that decomposing a Latin letter leaves. */
const LATIN_ACCENTS = /[\u0300-\u036f]/g;

/** The small letters and the signs that Unicode doesn't decompose, each with what people type for it. */
const PLAIN_SPELLINGS: Readonly<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
  ð: 'd',
  đ: 'd',
  ħ: 'h',
  ı: 'i',
  ł: 'l',
  ŋ: 'n',
  ø: 'o',
  ŧ: 't',
  ς: 'σ',
  '—': '-',
  '–': '-',
  '‐': '-',
  '‘': "'",
  '’': "'",
  // A soft hyphen and a zero-width space, which nobody sees.
  '\u00ad': '',
  '\u200b': '',
};

const HAS_PLAIN_SPELLING = new RegExp(`[${Object.keys(PLAIN_SPELLINGS).join('')}]`, 'g');

/** Makes spellings equal that differ only in case, width or Latin accents. The number of lines stays the same. */
export function normalizeForSearch(text: string): string {
  if (!NOT_PLAIN_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .replace(LATIN_ACCENTS, '')
    .normalize()
    .toLowerCase()
    .replace(HAS_PLAIN_SPELLING, (character) => PLAIN_SPELLINGS[character] ?? character);
}
