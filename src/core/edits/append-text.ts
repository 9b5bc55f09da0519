import { lineEndOf, linesOf } from '../base/text';
import { unclosedBlock } from '../markdown/blocks';

/** What opens a block that needs closing: a code fence, `<!--` or an HTML tag, each in its own group. */
const BLOCK_OPENER = /^\s*(?:(`{3,}|~{3,})|(<!--)|<(\w+))/;

/** The text that closes the block which this line opens. */
function closerFor(openingLine: string): string | undefined {
  const [, fence, comment, tag] = BLOCK_OPENER.exec(openingLine) ?? [];
  if (fence !== undefined) return fence;
  if (comment) return '-->';
  return tag && `</${tag}>`;
}

/**
 * The text to append to a topic's `source` so that it ends with `text`. It first closes any block that `body` leaves
 * open.
 */
export function textToAppend(source: string, body: string, text: string): string {
  const lines = linesOf(source);
  const open = unclosedBlock(body);
  const closer = closerFor((open && linesOf(body)[open.start]) ?? '');
  const isEnded = lines.length === 0 || /[\r\n]$/.test(source);
  const blankLine = lines.at(-1)?.trim() ? '\n' : '';
  const gap = closer ? `${closer}\n\n` : blankLine;
  return `${isEnded ? '' : '\n'}${gap}${text}\n`.replaceAll('\n', lineEndOf(source));
}
