import { linesOf } from '../../base/text';
import { quoted } from '../../base/words';
import { allBlocks, parseBlocks } from '../../markdown/blocks';
import { headingText, LIST_MARKER, textOf } from '../../markdown/outline';
import { plainText } from '../../markdown/render';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { findEntry, storeAt, type EntryRef } from '../entry-ref';
import { addToIndex, lineInto, lineOfType, oneLine, shortHook } from '../index-lines';
import { freePath, nameProblem, newTopic, slugOf } from '../new-topic';
import { tidy } from '../promoted-text';
import { requireNoSecret, storeSharing } from '../sharing';

/** What the user entered for a new topic. */
export interface NewMemory {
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
export function suggestionsFor(text: string): { title: string; description: string } {
  const lines = linesOf(tidy(text));
  const blocks = allBlocks(parseBlocks(lines.join('')));
  const heading = blocks[0]?.kind === 'section' && blocks[0];
  const first = blocks.find(({ kind }) => kind !== 'section');
  const description = first ? shortHook(textOf({ lines }, first).replace(LIST_MARKER, ''), 110) : '';
  const title = heading ? headingText(textOf({ lines }, { ...heading, end: heading.ownEnd })) : description;
  return { description, title: plainText(title.split(CLAUSE_END)[0] ?? '', 40).replace(/[.…]$/, '') };
}

/** Creates a topic and its index line. Refuses one without a title or a description, or with a secret. */
export function planNewMemory(snapshot: Snapshot, memory: NewMemory): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const store = storeAt(snapshot, memory.storeDir);
  const title = oneLine(memory.title);
  const description = oneLine(memory.description);
  if (!title || !description) throw new Refusal('A memory needs a title and a description.');
  const body = tidy(memory.body ?? '') || description;
  requireNoSecret(snapshot, 'save', { title }, `${title}\n${description}\n${body}`);

  const wanted = memory.name && setup.machine.paths.join(store.dir, `${memory.name}.md`);
  const path =
    wanted && !nameProblem(setup, store, wanted)
      ? wanted
      : freePath(setup, store, slugOf(memory.name ?? title), new Set());
  const { change, line } = newTopic(setup, store, path, { title, description, body, type: memory.type });
  const section = memory.section && findEntry(snapshot, memory.section);
  const at = section?.kind === 'note' ? lineInto(section.index, section.item) : lineOfType(store, memory.type);
  const plan = validatePlan(snapshot, {
    title: `Add ${quoted({ title })}`,
    summary: `Added ${quoted({ title })}.`,
    changes: [change, addToIndex(setup, store, line, at)],
    intent: {},
    questions: storeSharing(setup, path, `${description}\n${body}`),
  });
  return { ...plan, path };
}
