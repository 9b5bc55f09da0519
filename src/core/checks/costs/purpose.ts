// The words that tell Claude when it needs a text that no longer loads at start.
import { formatList, truncateToLine } from '../../base/words';
import { TROUBLE_HEADING } from './wording';

/** What a text can be that is only needed now and then, as a message names it. */
export const PURPOSES = { log: 'a log', reference: 'reference material', procedure: 'a procedure' } as const;

export type Purpose = keyof typeof PURPOSES;

/** The emoji and the number that a heading may start with. */
const DECORATION = /^[^\p{L}\p{N}.]{0,9}(?:\d{1,2}[.)] )?/u;

/** The characters that would start an import, a link, code or a comment in Markdown. */
const MARKUP = /[@[\]`<>"]/g;

/** A heading as words that can stand in a sentence. */
export const asTopic = (title: string, limit = 60): string =>
  truncateToLine(title.replace(DECORATION, '').replace(MARKUP, ''), limit);

/** A remark in brackets at the end of a heading, such as a date. */
const FINAL_REMARK = /(?<=\S) ?[(（][^()（）]{1,80}[)）]$/;

/** Claude only finds what the link names, so the link names this many of a text's own headings. */
const MOST_HEADINGS = 10;

/** What a text covers: its whole title, and its own headings. Those are never all of it. */
function describeTopic(title: string, parts: readonly string[] = []): string {
  const headings = new Set(parts.map((part) => asTopic(part.replace(FINAL_REMARK, ''))));
  const covers = formatList([...headings], MOST_HEADINGS);
  return `"${asTopic(title, 120)}"${covers && `, including ${covers}`}`;
}

/** Words that follow "Read this file" or "Use this skill". */
export function whenToRead(purpose: Purpose, title: string, parts: readonly string[] = []): string {
  const topic = describeTopic(title, parts);
  if (purpose === 'log') return `when you look up or record past or planned work: ${topic}`;
  if (TROUBLE_HEADING.test(title)) return `when something fails, for ${topic}`;
  return purpose === 'procedure' ? `before a task that involves ${topic}` : `when you need details of ${topic}`;
}
