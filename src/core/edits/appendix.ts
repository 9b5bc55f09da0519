import { lineEndOf, linesOf } from '../base/text';
import { unclosedBlock } from '../markdown/blocks';

/** Text to add at the end of a topic, after closing whatever that leaves open. */
export function appendix(source: string, body: string, text: string): string {
  const lines = linesOf(source);
  const open = unclosedBlock(body);
  const [, fence, comment, tag] =
    /^\s*(?:(`{3,}|~{3,})|(<!--)|<(\w+))/.exec((open && linesOf(body)[open.start]) ?? '') ?? [];
  const closer = fence ?? (comment ? '-->' : tag && `</${tag}>`);
  const isEnded = lines.length === 0 || /[\r\n]$/.test(source);
  const gap = closer ? `${closer}\n\n` : lines.at(-1)?.trim() ? '\n' : '';
  return `${isEnded ? '' : '\n'}${gap}${text}\n`.replaceAll('\n', lineEndOf(source));
}
