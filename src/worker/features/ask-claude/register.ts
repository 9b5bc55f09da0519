import { dirname } from 'node:path';
import { count, lineCount } from '../../../core/base/words';
import {
  buildCheckPrompt,
  describeFolders,
  LEARN_PROMPT,
  WITHOUT_SERVER,
  type TextToCheck,
} from '../../../core/features/ask-claude/prompts';
import { autoMemoryOf } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';
import { listConversations } from '../../../host/transcripts/conversations';
import { confirm, showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { addCommand, addRowCommand } from '../../ui/commands';
import { entryOfRow } from '../../ui/edits/verify';
import { hasMenuTrait, type TreeRow } from '../../ui/row';
import { requireTrustedFolder, startClaude } from './start-claude';

/** The group of doubtful topics stands for all of them. A topic's index line needs no mention of its own. */
function textsOf(model: SnapshotModel, row: TreeRow): TextToCheck[] {
  if (hasMenuTrait('doubtfulGroup')(row)) return (row.children?.() ?? []).flatMap((topic) => textsOf(model, topic));
  const [own] = entryOfRow(model, row)?.covers ?? [];
  if (!own) return [];
  const { path, line = 0, text } = own;
  return [{ path, lines: text === undefined ? undefined : { start: line, end: line + lineCount(text) } }];
}

function checkWithClaude(model: SnapshotModel, rows: readonly TreeRow[]): Promise<void> {
  const texts = rows.flatMap((row) => textsOf(model, row));
  if (texts.length === 0) throw new Refusal('Select the entries to check in the Memory view or the Review view.');
  const { stores, setup } = model.snapshot;
  const isOutside = ({ path }: TextToCheck): boolean =>
    stores.some(({ dir, outside }) => outside !== undefined && setup.machine.paths.within(path, dir));
  if (texts.some(isOutside)) {
    throw new Refusal("Claude isn't given a store that the repository places outside the project. Use Verify instead.");
  }
  return startClaude(model, {
    title: 'Check with Claude',
    message: 'Memory Lens: check the memory files that your instructions list, and propose corrections.',
    prompt: buildCheckPrompt(texts),
    withoutServer: WITHOUT_SERVER,
    serverOptions: [],
  });
}

const WHAT_IS_READ = [
  'Memory Lens searches the transcripts that Claude Code keeps on this machine. The passages that match go to Claude, under your own account, with secrets masked.',
  'Claude proposes memories from what you had to repeat and what you decided. Nothing is saved to memory until you accept it.',
].join('\n\n');

async function learnFromConversations(model: SnapshotModel): Promise<void> {
  requireTrustedFolder(model);
  const snapshot = model.refresh();
  const transcripts = await listConversations(snapshot.setup);
  if (transcripts.length === 0) {
    void showInfo('This project has no past conversations.');
    return;
  }
  const question = `Let Claude search ${count(transcripts.length, 'past conversation')} of this project?`;
  if (!(await confirm(question, WHAT_IS_READ, 'Start Claude'))) return;
  const folders = [...new Set(transcripts.map(({ path }) => dirname(path)))];
  await startClaude(model, {
    title: 'Learn from Past Conversations',
    message: 'Memory Lens: search past conversations as your instructions say, and propose what memory lacks.',
    prompt: LEARN_PROMPT,
    withoutServer: `${WITHOUT_SERVER} ${describeFolders(folders, autoMemoryOf(snapshot)?.dir)}`,
    serverOptions: ['--conversations'],
  });
}

/** The two commands that have the user's own Claude Code make proposals. */
export function registerAskClaude(model: SnapshotModel): void {
  addRowCommand('checkWithClaude', (rows) => checkWithClaude(model, rows));
  addCommand('learnFromConversations', () => learnFromConversations(model));
}
