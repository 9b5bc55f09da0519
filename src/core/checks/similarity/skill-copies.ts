// Finds the topics and notes that repeat a skill.
import { cached } from '../../base/cache';
import { textAt, type FileToCheck, type Passage } from '../claims/files-to-check';
import type { CheckInput } from '../shared/check';
import { indexItemOf, pruneTopic, pruningFor } from '../shared/pruning';
import { locationOf, type CheckReport, type Fix } from '../shared/report';
import { causeOfPair } from './pairs';
import { skillLinesByWording, wordingOf } from './same-text';

/** A shorter text may well stand in two places by chance. */
const MIN_LENGTH = 30;

const withText = ({ passages }: FileToCheck): Passage[] => passages.filter(({ block }) => block.kind !== 'section');

/** An index's notes, or a topic's first paragraph, which is its fact. */
const factsOf = cached(
  (doc: FileToCheck) =>
    (doc.kind === 'topic' ? withText(doc).slice(0, 1) : withText(doc))
      .filter(({ block }) => (block.kind === 'paragraph' || block.kind === 'item') && block.children.length === 0)
      .map((passage) => ({ passage, wording: wordingOf(doc.outline, passage.block) }))
      .filter(({ wording }) => wording.length >= MIN_LENGTH),
  (doc) => [doc.passages],
);

/** These are hints, since a skill only loads when it is used and the copy may be meant for other times. */
export function findCopiesOfSkills(input: CheckInput): CheckReport[] {
  const { snapshot, docs } = input;
  const inSkills = skillLinesByWording(snapshot);
  if (inSkills.size === 0) return [];

  function reportsIn(doc: FileToCheck): CheckReport[] {
    return factsOf(doc).flatMap(({ passage, wording }) => {
      const other = inSkills.get(wording);
      if (!other || indexItemOf(doc, passage)?.listings.length) return [];
      const isTopic = doc.kind === 'topic';
      const saysMore = isTopic && withText(doc).some(({ block }) => !inSkills.has(wordingOf(doc.outline, block)));
      const prune = isTopic ? pruneTopic(doc.store, doc.topic) : pruningFor(input, doc, passage)?.fix;
      const prunes = prune ? [prune] : [];
      const showBoth: Fix = { title: 'Show both', action: { kind: 'compare', other } };
      const place = `line ${other.line + 1} of ${snapshot.setup.label(other.path)}`;
      return {
        ...locationOf(doc, passage),
        subject: isTopic ? doc.topic.title : textAt(doc, passage),
        message: `${saysMore ? 'Its first paragraph' : 'It'} says the same as ${place}.`,
        isHint: true,
        other,
        cause: causeOfPair(input, doc.path, other.path),
        fixes: saysMore ? [showBoth, ...prunes] : [...prunes, showBoth],
      };
    });
  }
  return docs.filter(({ kind }) => kind !== 'instruction').flatMap(reportsIn);
}
