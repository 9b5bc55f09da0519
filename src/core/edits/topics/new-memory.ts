import { linesOf } from '../../base/text';
import { quotedTitle } from '../../base/words';
import { allBlocks, parseBlocks } from '../../markdown/blocks';
import { headingText, LIST_MARKER, textOfLines } from '../../markdown/outline';
import { markdownToPlainText } from '../../markdown/render';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { findEntry, requireOpenStore, type EntryRef } from '../entry-ref';
import { addToIndex, insertionLineForType, insertionLineInSection, oneLine, shortenIndexText } from '../index-lines';
import { createTopicFile, slugOf, topicNameProblem, unusedTopicPath } from '../new-topic';
import { trimAndNormalizeText } from '../promoted-text';
import { requireNoSecret, storeSharingQuestions } from '../sharing';

/** What the user entered for a new topic. */
export interface NewMemoryRequest {
  readonly storeDir: string;
  readonly title: string;
  readonly description: string;
  readonly type: string;
  /** By default, the description. */
  readonly body?: string | undefined;
  /** The section of the index that lists it. */
  readonly section?: EntryRef | undefined;
  /** The name that a dangling link waits for. */
  readonly name?: string | undefined;
}

/** The punctuation that ends a clause, in Latin and in CJK text. */
const CLAUSE_END = /[.,:;] |[。、]/;

/** Suggests a title and a description for a new memory with this text. */
export function suggestTitleAndDescription(text: string): { title: string; description: string } {
  const lines = linesOf(trimAndNormalizeText(text));
  const blocks = allBlocks(parseBlocks(lines.join('')));
  const heading = blocks[0]?.kind === 'section' && blocks[0];
  const first = blocks.find(({ kind }) => kind !== 'section');
  const description = first ? shortenIndexText(textOfLines({ lines }, first).replace(LIST_MARKER, ''), 110) : '';
  const title = heading ? headingText(textOfLines({ lines }, { ...heading, end: heading.ownEnd })) : description;
  return { description, title: markdownToPlainText(title.split(CLAUSE_END)[0] ?? '', 40).replace(/[.…]$/, '') };
}

/** Creates a topic and its index line. Refuses one without a title or a description, or with a secret. */
export function planNewMemory(snapshot: Snapshot, memory: NewMemoryRequest): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const store = requireOpenStore(snapshot, memory.storeDir);
  const title = oneLine(memory.title);
  const description = oneLine(memory.description);
  if (!title || !description) throw new Refusal('A memory needs a title and a description.');
  const body = trimAndNormalizeText(memory.body ?? '') || description;
  requireNoSecret(snapshot, 'save', { title }, `${title}\n${description}\n${body}`);

  const wanted = memory.name && setup.machine.paths.join(store.dir, `${memory.name}.md`);
  const path =
    wanted && !topicNameProblem(setup, store, wanted)
      ? wanted
      : unusedTopicPath(setup, store, slugOf(memory.name ?? title), new Set());
  const { change, line } = createTopicFile(setup, store, path, { title, description, body, type: memory.type });
  const section = memory.section && findEntry(snapshot, memory.section);
  const at =
    section?.kind === 'note'
      ? insertionLineInSection(section.index, section.item)
      : insertionLineForType(store, memory.type);
  const plan = validatePlan(snapshot, {
    title: `Add ${quotedTitle({ title })}`,
    summary: `Added ${quotedTitle({ title })}.`,
    changes: [change, addToIndex(setup, store, line, at)],
    intent: {},
    questions: storeSharingQuestions(setup, path, `${description}\n${body}`),
  });
  return { ...plan, path };
}
