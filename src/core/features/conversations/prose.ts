// Takes out of a message what neither the user typed nor Claude said in prose.
import { findInvisibleRuns } from '../../base/invisible';
import { applySplices, withLf } from '../../base/text';

/** The escape sequence of a terminal's colour, a control character but a tab or a line feed, or half a surrogate pair. */
const NOT_TEXT = /\p{Cc}(?<![\t\n])(?:\[[\d;]{1,20}m)?|[\p{Cs}\u2028\u2029\uFEFF]/gu;

/** Any character but printable ASCII, a tab or a line feed. */
const NOT_PLAIN_ASCII = /[^\t\n -~]/;

export function withoutHiddenCharacters(written: string): string {
  if (!NOT_PLAIN_ASCII.test(written)) return written;
  const text = withLf(written).replace(NOT_TEXT, '');
  return applySplices(
    text,
    findInvisibleRuns(text).map((run) => ({ ...run, text: '' })),
  );
}

/** A tag with a hyphen or an underscore in its name, such as `<ide_selection>`. The groups are its slash and its name. */
const TAG = /<(\/?)([a-z]{1,20}[-_][a-z_-]{1,40})(?: [^<>\n]{0,500})?>/g;

/** The tags that Claude Code may also put in the middle of a line. */
const INLINE_TAG = /^(?:system|ide|command|local|bash|task|user|teammate)[-_]/;

/**
 * Claude Code wraps what it adds to a message in tags: reminders, selections, the output of hooks and commands. New ones
 * keep coming, so any such tag that starts a line counts. What they wrap may itself have tags that lack a partner.
 */
function withoutAddedParts(text: string): string {
  let kept = '';
  let from = 0;
  let open = '';
  let depth = 0;
  for (const { index, 0: tag, 1: slash, 2: name = '' } of text.matchAll(TAG)) {
    if (depth === 0 && !slash) {
      if (index > from && text[index - 1] !== '\n' && !INLINE_TAG.test(name)) continue;
      kept += text.slice(from, index);
      open = name;
    }
    if (name !== open) continue;
    depth = Math.max(0, depth + (slash ? -1 : 1));
    from = index + tag.length;
  }
  return depth > 0 ? kept : kept + text.slice(from);
}

/** What the user typed after a slash command, at the start of the message that records the command. */
const COMMAND_ARGUMENTS = /^(?:<command-(?:name|message)>[^<]{0,200}<\/command-\w+>\s{0,20}){1,2}<command-args>/;

/** How the texts start that Claude Code writes in the user's name without a tag. */
const NOT_TYPED =
  /^(?:\[Request interrupted|This session is being continued|Caveat: The messages below|Base directory for this skill|Another Claude session sent|\w{1,30} hook (?:feedback|success|error)|Implement the following plan:)/;

/** The part of a text in a user's message that the user typed or pasted. */
export function typedPartOf(text: string): string {
  if (NOT_TYPED.test(text)) return '';
  const command = COMMAND_ARGUMENTS.exec(text)?.[0];
  const [typed = ''] = command ? text.slice(command.length).split('</command-args>', 1) : [text];
  return withoutAddedParts(typed);
}

/** A line that opens or closes a block of code. The group is its fence. */
const FENCE = /^[ \t>]{0,20}(`{3,20}|~{3,20})/gm;

/** A text with spaces in place of its fenced blocks of code. */
export function withCodeBlanked(text: string): string {
  const blocks: { from: number; to: number }[] = [];
  let open: { fence: string; block: { to: number } } | undefined;
  for (const { index, 0: line, 1: fence = '' } of text.matchAll(FENCE)) {
    if (!open) {
      const block = { from: index, to: text.length };
      blocks.push(block);
      open = { fence, block };
    } else if (fence.startsWith(open.fence)) {
      open.block.to = index + line.length;
      open = undefined;
    }
  }
  return applySplices(
    text,
    blocks.map(({ from, to }) => ({ from, to, text: ' '.repeat(to - from) })),
  );
}

/** What Claude said, without its blocks of code, which often show the project's files. */
export const prosePartOf = (text: string): string => withCodeBlanked(withoutAddedParts(text));
