/** Any character but printable ASCII, a tab or a line break. */
const NOT_PLAIN_ASCII = /[^\t\r\n -~]/;

/** The combining accents that decomposing a Latin letter leaves. */
const LATIN_ACCENTS = /[\u0300-\u036f]/g;

/** Makes spellings equal that differ only in case, width or Latin accents. The number of lines stays the same. */
export function normalizeForSearch(text: string): string {
  if (!NOT_PLAIN_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .replace(LATIN_ACCENTS, '')
    .normalize()
    .replace(/[—–]/g, '-')
    .replace(/[‘’]/g, "'")
    .toLowerCase();
}
