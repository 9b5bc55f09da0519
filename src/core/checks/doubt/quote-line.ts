import { linesOf, withoutBom } from '../../base/text';
import { markdownToPlainText } from '../../markdown/render';
import { maskSecrets } from '../../secrets/secrets';

/** What stands before a line's words: the marks of a quote, an item, a heading or a table, and an empty checkbox. */
const LINE_MARKS = /^[\s>|]*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6}) +)?(?:\[ \] )?/;

/**
 * Gives a function that quotes the start of a line as plain text. The whole text is masked first, since the line before
 * may be what makes a value a secret.
 */
export function lineQuoter(source: string): (line: number) => string {
  const lines = linesOf(maskSecrets(withoutBom(source)));
  return (line) => markdownToPlainText((lines[line] ?? '').replace(LINE_MARKS, ''), 100);
}
