import * as z from 'zod/v4';
import { findFileMeantBy } from '../core/checks/proposals/request';
import { PROPOSAL_ACTIONS, PROPOSAL_LIMITS } from '../core/model/proposals';
import { TOPIC_TYPES } from '../core/model/stores/topic';
import { Refusal } from '../core/plan/plan';
import { receiveProposal } from '../host/proposals/receive';
import { createWriteContext } from '../host/state/write-context';
import { requireEvidenceForAddition } from './conversations';
import { describePruning } from './pruned-text';
import { defineTool, optionalInput, type ToolCall } from './tool';

const DESCRIPTION = `Proposes one change to memory. Nothing changes until the user accepts it. Use this instead of editing a memory file.

Actions:
- reword {path, quote, text, reason, evidence}: replaces the quote with the text. Use it where a statement is false and you know what is true. Change as little as you can.
- prune {path, quote, reason, evidence}: archives each sentence, list item or table row that the quote touches. Use it for what is finished or gone. To prune a whole topic with its index line, quote a line of its frontmatter, such as its name: line (or all of its text, if it has none).
- confirm {path, reason, evidence}: says that you checked a whole topic and it is still true.
- add {title, type, text, reason}: a new topic, for something lasting that memory lacks and the code doesn't show. Search first. It needs evidence only if you have the tool conversations.

Every quote and commit is verified, and a proposal is refused if one isn't there. So is one that repeats a waiting or rejected proposal, and a text with a secret, an @import, an HTML comment or hidden characters. At most ${PROPOSAL_LIMITS.waiting} proposals can wait.`;

const text = (limit: number, description: string) =>
  z
    .string({ error: `Give a string. ${description}` })
    .max(limit, `Give at most ${limit} characters.`)
    .describe(description);

const evidenceInput = z.strictObject({
  path: optionalInput(text(4096, 'A file of the project, relative to it, or a memory file. It needs a quote.')),
  quote: optionalInput(
    text(PROPOSAL_LIMITS.quote, 'A short piece of that file or conversation, copied exactly, without line numbers.'),
  ),
  commit: optionalInput(text(100, "A commit's hash.")),
  session: optionalInput(text(200, 'The id of a past conversation.')),
});

/** Search also gives files that can't be changed from here. */
function requireChangeable({ snapshot, files }: ToolCall, written: string): void {
  const file = findFileMeantBy(snapshot, files, written);
  if (file?.kind === 'archived' || file?.kind === 'proposal') {
    throw new Refusal(
      "That is archived or only proposed, so it can't be changed. To put it into memory, use the action add.",
    );
  }
  if (file?.isHere === false) {
    throw new Refusal('That belongs to another project. Tell the user what you would change.');
  }
}

export const propose = defineTool({
  name: 'propose',
  title: 'Propose a change to memory',
  description: DESCRIPTION,
  input: z.strictObject({
    action: z.enum(PROPOSAL_ACTIONS).describe('What to do.'),
    path: optionalInput(text(4096, 'The memory file, as search, read or doubtful gave it.')),
    quote: optionalInput(
      text(
        PROPOSAL_LIMITS.quote,
        'The text that you mean, copied exactly, with its Markdown. The file must have it only once.',
      ),
    ),
    text: optionalInput(
      text(PROPOSAL_LIMITS.text, "What replaces the quote, or the new topic's text. Markdown, without frontmatter."),
    ),
    title: optionalInput(text(PROPOSAL_LIMITS.title, "The new topic's title.")),
    type: optionalInput(
      z
        .enum([...TOPIC_TYPES.keys()])
        .describe(
          "The new topic's type: how to work, who the user is, a fact about the project, or where to find things.",
        ),
    ),
    reason: text(PROPOSAL_LIMITS.reason, 'Why, in a sentence or two for the user.'),
    evidence: optionalInput(
      z
        .array(evidenceInput)
        .max(PROPOSAL_LIMITS.evidence)
        .describe(
          'What shows it. Each is {path, quote}, {commit} or {session}. For something that is gone, quote what is there instead, or give the commit that removed it.',
        ),
    ),
  }),
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  async run(call, request) {
    const { snapshot, files, options, by, check } = call;
    if (request.action !== 'add' && request.path) requireChangeable(call, request.path);
    if (options.conversations) requireEvidenceForAddition(request);
    const notices: string[] = [];
    const context = createWriteContext(snapshot.setup.machine, (notice) => notices.push(notice));
    const readable = new Set(files.map(({ path }) => path));
    const { proposal, plan } = await receiveProposal(context, snapshot, request, {
      by,
      readsConversations: options.conversations === true,
      mayRead: ({ path }) => readable.has(path),
      doubtful: async () => (await check()).doubtful,
    });
    return [
      `Proposal ${proposal.id} waits for the user, in the Review view of Memory Lens. Nothing has changed yet.`,
      ...(proposal.action === 'prune' ? describePruning(plan, call.known) : []),
      ...notices,
    ];
  },
});
