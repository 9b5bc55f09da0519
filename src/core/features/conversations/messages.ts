// What a row of a transcript says. The format is undocumented, so a row counts only if it is known to be speech.
import * as v from 'valibot';
import { prosePartOf, typedPartOf, withoutHiddenCharacters } from './prose';

/** Something that the user typed, or that Claude said in prose. Its secrets are not masked yet. */
export interface Message {
  readonly speaker: 'user' | 'Claude';
  readonly text: string;
  readonly timestamp: string;
  /** The same in each conversation that was resumed or forked from this one. */
  readonly id: string | undefined;
}

/** A past conversation of this project, and its main transcript. */
export interface Conversation {
  readonly session: string;
  readonly path: string;
}

/** Where a message is, so that it can be read again. Offsets count bytes of the transcript. */
export interface MessagePlace {
  readonly conversation: Conversation;
  readonly offset: number;
  /** For a message of the user's, where Claude's message just before it is. */
  readonly contextOffset: number | undefined;
}

const notSet = v.nullish(v.literal(false));
const contentSchema = v.union([v.string(), v.array(v.unknown())]);

/** Says who sent a prompt. Old versions of Claude Code leave it out. */
const humanOrigin = v.nullish(v.object({ kind: v.literal('human') }));

const rowEntries = {
  timestamp: v.string(),
  uuid: v.optional(v.string()),
  forkedFrom: v.nullish(v.object({ messageUuid: v.optional(v.string()) })),
  isMeta: notSet,
  isSidechain: notSet,
  isCompactSummary: notSet,
  isVisibleInTranscriptOnly: notSet,
  isApiErrorMessage: notSet,
};

const rowSchema = v.variant('type', [
  v.object({
    ...rowEntries,
    type: v.literal('user'),
    origin: humanOrigin,
    promptSource: v.nullish(v.pipe(v.string(), v.notValue('system'))),
    message: v.object({ content: contentSchema }),
  }),
  v.object({
    ...rowEntries,
    type: v.literal('assistant'),
    message: v.object({ content: contentSchema, model: v.optional(v.pipe(v.string(), v.notValue('<synthetic>'))) }),
  }),
  // What the user types while Claude works is recorded only in this form.
  v.object({
    ...rowEntries,
    type: v.literal('attachment'),
    attachment: v.object({
      type: v.literal('queued_command'),
      commandMode: v.optional(v.literal('prompt')),
      origin: humanOrigin,
      isMeta: notSet,
      prompt: contentSchema,
    }),
  }),
]);

const textBlockSchema = v.object({ type: v.literal('text'), text: v.string() });

const textsIn = (content: v.InferOutput<typeof contentSchema>): string[] =>
  typeof content === 'string' ? [content] : content.flatMap((block) => (v.is(textBlockSchema, block) ? block.text : []));

/** Whether a row is worth parsing, by its bytes. Inside a text, these quotes would be escaped. */
export const mayHoldMessage = (row: Buffer): boolean =>
  (row.includes('"user"') || row.includes('"assistant"') || row.includes('"queued_command"')) &&
  !row.includes('"tool_result"');

/** How Check with Claude and Learn from Past Conversations start a conversation, and a line of their prompts. */
const OWN_PROMPT = /^Memory Lens: |\nUse the tools of the memory-lens server\./;

/** The message in a parsed row, if it has one. From a prompt of ours on, a conversation is about memory itself. */
export function messageIn(row: unknown): Message | 'own prompt' | undefined {
  if (!v.is(rowSchema, row)) return undefined;
  const speaker = row.type === 'assistant' ? 'Claude' : 'user';
  const content = row.type === 'attachment' ? row.attachment.prompt : row.message.content;
  const texts = textsIn(content).map(withoutHiddenCharacters);
  if (speaker === 'user' && texts.some((text) => OWN_PROMPT.test(text))) return 'own prompt';
  const text = texts
    .map(speaker === 'user' ? typedPartOf : prosePartOf)
    .join('\n')
    .trim();
  return text ? { speaker, text, timestamp: row.timestamp, id: row.forkedFrom?.messageUuid ?? row.uuid } : undefined;
}
