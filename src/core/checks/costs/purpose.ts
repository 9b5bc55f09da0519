// The words that tell Claude when it needs a text that no longer loads at start.
import { truncateToLine } from '../../base/words';
import { TROUBLE_HEADING } from './wording';

/** What a text can be that is only needed now and then, as a message names it. */
export const PURPOSES = { log: 'a log', reference: 'reference material', procedure: 'a procedure' } as const;

export type Purpose = keyof typeof PURPOSES;

/** The emoji and the number that a heading may start with. */
const DECORATION = /^[^\p{L}\p{N}.]{0,9}(?:\d{1,2}[.)] )?/u;

/** The characters that would start an import, a link, code or a comment in Markdown. */
const MARKUP = /[@[\]`<>"]/g;

/** A heading as words that can stand in a sentence. */
export const asTopic = (title: string): string => truncateToLine(title.replace(DECORATION, '').replace(MARKUP, ''), 60);

/** What a text covers: its title, and the first few of its own headings. */
function describeTopic(title: string, parts: readonly string[] = []): string {
  const covers = truncateToLine(parts.map(asTopic).join(', '), 90);
  return `"${asTopic(title)}"${covers && ` (${covers})`}`;
}

/** Words that follow "Read this file" or "Use this skill". */
export function whenToRead(purpose: Purpose, title: string, parts: readonly string[] = []): string {
  const topic = describeTopic(title, parts);
  if (purpose === 'log') return `when you look up or record past or planned work: ${topic}`;
  if (TROUBLE_HEADING.test(title)) return `when something fails, for ${topic}`;
  return purpose === 'procedure' ? `before a task that involves ${topic}` : `when you need details of ${topic}`;
}
