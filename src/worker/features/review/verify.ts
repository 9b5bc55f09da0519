import { readText } from '../../../core/base/files';
import { allBlocks } from '../../../core/markdown/blocks';
import { outlineOf, textOfLines } from '../../../core/markdown/outline';
import { Refusal } from '../../../core/plan/plan';
import type { SnapshotModel } from '../../services/model';
import { addRowCommand } from '../../ui/commands';
import type { EntryToVerify, EntryVerifier } from '../../ui/edits/verify';
import type { TreeRow } from '../../ui/row';
import { withoutLoadNumber } from '../../ui/rows/file-rows';
import { pickRows } from '../../ui/rows/pick-row';

/** A finding stands for its topic, or for its line in a file of many entries. */
function entryOf(model: SnapshotModel, { finding, covers, label }: TreeRow): EntryToVerify | undefined {
  if (!finding) return covers && { title: withoutLoadNumber(label), covers };
  const { path, line, text, subject } = finding;
  const topic = model.snapshot.stores.flatMap(({ store }) => store?.topics.get(path) ?? [])[0];
  if (!topic && !/\.md$/i.test(path)) throw new Refusal('That finding is not about an entry.');
  const outline = outlineOf(readText(model.snapshot.setup.machine, path) ?? '');
  const block =
    topic || !text ? undefined : allBlocks(outline.blocks).findLast(({ start, end }) => start <= line && line < end);
  return {
    title: topic?.title ?? subject,
    covers: [block ? { path, line: block.start, text: textOfLines(outline, block) } : { path }],
  };
}

export function registerVerify(model: SnapshotModel, verifier: EntryVerifier): void {
  addRowCommand('verify', async (given) => {
    const picker = { placeholder: 'Select the entry to verify' };
    const [row] = given.length > 0 ? given : await pickRows(model, ({ covers }) => covers, picker);
    const entry = row && entryOf(model, row);
    if (entry) await verifier.verify(entry);
  });
  addRowCommand('copyFixPrompt', async ([row]) => {
    const entry = row && entryOf(model, row);
    if (entry) await verifier.copyFixPrompt(entry);
  });
}
