import { Disposable } from 'vscode';
import { readText } from '../../../core/base/files';
import { allBlocks } from '../../../core/markdown/blocks';
import { outlineOf, textOf } from '../../../core/markdown/outline';
import { Refusal } from '../../../core/plan/plan';
import type { Model } from '../../services/model';
import { pickRow } from '../../ui/rows/pick-row';
import type { Row } from '../../ui/row';
import { rowCommand } from '../../../editor/features/views/tree';
import type { Verifiable, Verifier } from '../../ui/edits/verify';

/** A finding stands for its topic, or for its line in a file of many entries. */
async function entryOf(model: Model, row: Row | undefined, action: string): Promise<Verifiable | undefined> {
  const {
    finding,
    covers,
    label = '',
  } = row ?? (await pickRow(model, (one) => one.covers, `Select the entry to ${action}`)) ?? {};
  if (!finding) return covers && { title: label.replace(/^\d+\u2002/, ''), covers };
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

export const registerVerify = (model: Model, verifier: Verifier): Disposable =>
  Disposable.from(
    rowCommand('verify', async ([row]) => {
      const entry = await entryOf(model, row, 'verify');
      if (entry) await verifier.verify(entry);
    }),
    rowCommand('copyFixPrompt', async ([row]) => {
      const entry = await entryOf(model, row, 'have Claude Code check');
      if (entry) await verifier.copyFixPrompt(entry);
    }),
  );
