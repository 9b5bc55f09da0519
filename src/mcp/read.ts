import { setTimeout } from 'node:timers/promises';
import * as z from 'zod/v4';
import { formatDateTime } from '../core/base/words';
import { findFileMeantBy } from '../core/checks/proposals/request';
import { readProposals } from '../core/model/proposals';
import { autoMemoryOf } from '../core/model/snapshot';
import { Refusal } from '../core/plan/plan';
import { shownTextOf, type MemoryFile } from './memory-files';
import { describeProposal, describeReasons, describeUnserved, excerptOf, listOf, underHeading } from './notes';
import { howToGoOn, offsetInput, requireOffsetWithin } from './paging';
import { defineTool, optionalInput, READ_ONLY, type ToolCall } from './tool';

const CHARACTERS_IN_PAGE = 16_000;
const MOST_LISTED = 20;

/** The first run of the checks can take half a minute in a large repository, and the text matters more. */
const CHECK_WAIT_MS = 5000;

/** Where a page ends: at the end of a line where there is one, and never within a character. */
function endOfPage(text: string, offset: number): number {
  const limit = offset + CHARACTERS_IN_PAGE;
  if (limit >= text.length) return text.length;
  const afterLine = text.lastIndexOf('\n', limit - 1) + 1;
  if (afterLine > offset) return afterLine;
  return (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
}

function describeKind(file: MemoryFile): string {
  switch (file.kind) {
    case 'index':
      return `The index of ${file.project}. Its links are relative to its folder.`;
    case 'topic':
      return `A topic of ${file.project}, last changed ${formatDateTime(file.topic.modified ?? 0)}.`;
    case 'instruction':
      return `An instruction file of ${file.project}.`;
    case 'archived':
      return `Archived from ${file.entry.origin.path}. It was pruned, and may no longer be true.`;
    case 'proposal': {
      const { action, path, by } = file.proposal;
      return `Unconfirmed, proposed by ${by}. It waits for the user. Its action is ${action}, in ${path}.`;
    }
  }
}

function describeProposalsFor({ snapshot: { setup }, known }: ToolCall, { path }: MemoryFile): string[] {
  const waiting = readProposals(setup, 'waiting');
  const rejected = readProposals(setup, 'decided').filter(({ decision }) => decision === 'rejected');
  const list = (proposals: typeof waiting): string[] =>
    listOf(proposals.filter((one) => one.path === path).reverse(), MOST_LISTED, (one) => describeProposal(one, known));
  return [
    ...underHeading('Proposals that wait for the user:', list(waiting)),
    ...underHeading('Proposals that the user has rejected:', list(rejected)),
  ];
}

/** An index line repeats its topic, so a correction may be needed in both. */
function describeIndexLine({ files, known }: ToolCall, file: MemoryFile): string[] {
  if (file.kind !== 'topic') return [];
  const index = files.find(({ path }) => path === file.store.indexPath);
  const block = file.topic.item?.block;
  if (!index || !block) return ['The index has no line for it.'];
  const lines = shownTextOf(index, known).split('\n').slice(block.start, block.ownEnd);
  return [`Its line in ${index.path}:`, excerptOf(lines.join(' '), known, 1000)];
}

async function describeDoubt({ check, known }: ToolCall, file: MemoryFile): Promise<string[]> {
  if (file.kind !== 'topic') return [];
  const result = await Promise.race([
    check(file.topic).catch(() => undefined),
    setTimeout(CHECK_WAIT_MS, undefined, { ref: false }),
  ]);
  if (!result) return ["Its reasons for doubt aren't known yet. The tool doubtful waits for them."];
  const topic = result.doubtful.find(({ path }) => path === file.path);
  return topic ? ['Reasons for doubt:', ...describeReasons(topic, file, known, MOST_LISTED)] : [];
}

/** The files that the index doesn't lead to. */
function describeOtherFiles(call: ToolCall, index: MemoryFile | undefined): string[] {
  const own = call.files.filter((file) => file.isHere && file !== index);
  const list = (heading: string, isListed: (file: MemoryFile) => boolean): string[] =>
    underHeading(
      heading,
      listOf(own.filter(isListed), MOST_LISTED, ({ path }) => path),
    );
  return [
    ...list('Instruction files:', ({ kind }) => kind === 'instruction'),
    ...list("The indexes of the project's other stores:", ({ kind }) => kind === 'index'),
    ...list(
      'Topics that no index lists (a search for type:topic gives every topic):',
      (file) => file.kind === 'topic' && !file.topic.item,
    ),
    ...describeUnserved(call),
  ];
}

/** Our notes come first and the text last, so that no text can pass for a note. */
async function pageOf(call: ToolCall, file: MemoryFile, offset: number, more: readonly string[]): Promise<string[]> {
  const text = shownTextOf(file, call.known);
  requireOffsetWithin(offset, text.length);
  const end = endOfPage(text, offset);
  const notes =
    offset === 0 && file.isHere
      ? [
          ...describeIndexLine(call, file),
          ...(await describeDoubt(call, file)),
          ...describeProposalsFor(call, file),
          ...more,
        ]
      : [];
  return [
    file.path,
    describeKind(file),
    ...notes,
    ...howToGoOn('read', end, text.length),
    '',
    'Its text follows, to the end of this answer.',
    text.slice(offset, end),
  ];
}

export const read = defineTool({
  name: 'read',
  title: 'Read memory',
  description:
    "Gives the exact text of a topic, an index, an instruction file, an archived entry or a proposal, with the reasons for doubt and the proposals that there are for it. Without a path, it gives the index of this project's memory and names the other files. It gives no other file of the project. Secrets are shown as dots.",
  input: z.strictObject({
    path: optionalInput(
      z.string().max(4096).describe('A path that search or doubtful gave you, or the target of a link in the index.'),
    ),
    offset: offsetInput,
  }),
  annotations: READ_ONLY,
  run(call, { path, offset }) {
    const { snapshot, files } = call;
    if (!path) {
      const index = files.find((file) => file.path === autoMemoryOf(snapshot)?.store?.indexPath);
      const others = describeOtherFiles(call, index);
      return index ? pageOf(call, index, offset, others) : ["This project's auto memory has no index.", ...others];
    }
    const file = files.find((one) => one.path === path) ?? findFileMeantBy(snapshot, files, path);
    // One message for all, so that it doesn't tell which files exist.
    if (!file) {
      throw new Refusal(
        `${excerptOf(path, call.known, 200)} is not a memory file that this tool gives. Give a path from search or doubtful, or none for the index. Read the project's files with your own tools.`,
      );
    }
    return pageOf(call, file, offset, []);
  },
});
