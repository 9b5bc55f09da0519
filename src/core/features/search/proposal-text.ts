// A proposal as text, which is what is searched and shown in place of its JSON file.
import type { Proposal } from '../../model/proposals';

/** What a proposal says comes first. Its evidence is left out, since that quotes code and conversations. */
export function proposalAsText({ title, text, quote, reason }: Proposal): string {
  const parts = [title && `# ${title}`, text, quote && `About the text: ${quote}`, `Reason: ${reason}`];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
