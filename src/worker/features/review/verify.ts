import { readText } from '../../../core/base/files';
import { allBlocks } from '../../../core/markdown/blocks';
import { outlineOf, textOf } from '../../../core/markdown/outline';
import { Refusal } from '../../../core/plan/plan';
import type { Model } from '../../services/model';
import { rowCommand } from '../../ui/commands';
import type { Verifiable, Verifier } from '../../ui/edits/verify';
import type { Row } from '../../ui/row';
import { withoutLoadNumber } from '../../ui/rows/file-rows';
import { pickRows } from '../../ui/rows/pick-row';

/** A finding stands for its topic, or for its line in a file of many entries. */
function entryOf(model: Model, { finding, covers, label }: Row): Verifiable | undefined {
  if (!finding) return covers && { title: withoutLoadNumber(label), covers };
  const { path, line, text, subject } = finding;
  const topic = model.snapshot.stores.flatMap(({ store }) => store?.topics.get(path) ?? [])[0];
  if (!topic && !/\.md$/i.test(path)) throw new Refusal('That finding is not about an entry.');
  const outline = outlineOf(readText(model.snapshot.setup.machine, path) ?? '');
  const block =
    topic || !text ? undefined : allBlocks(outline.blocks).findLast(({ start, end }) => start <= line && line < end);
  return {
    title: topic?.title ?? subject,
    covers: [block ? { path, line: block.start, text: textOf(outline, block) } : { path }],
  };
}

export function registerVerify(model: Model, verifier: Verifier): void {
  rowCommand('verify', async (given) => {
    const picker = { placeholder: 'Select the entry to verify' };
    const [row] = given.length > 0 ? given : await pickRows(model, ({ covers }) => covers, picker);
    const entry = row && entryOf(model, row);
    if (entry) await verifier.verify(entry);
  });
  rowCommand('copyFixPrompt', async ([row]) => {
    const entry = row && entryOf(model, row);
    if (entry) await verifier.copyFixPrompt(entry);
  });
}
