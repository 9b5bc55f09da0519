/** A mark that ends a sentence or a clause, at the end of a text. */
const FINAL_PUNCTUATION = /[.!?;。]$/;

/** What stands between an index text and another that is appended to it. */
export function separatorAfter(text: string): string {
  if (!text) return ' — ';
  return FINAL_PUNCTUATION.test(text) ? ' ' : '; ';
}
