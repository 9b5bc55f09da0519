// How the checks on duplicates and conflicts name and prune one side of a pair.
import type { FileLine, Span } from '../../base/text';
import type { CheckInput } from '../shared/check';
import { pruneTopic, pruningFor } from '../shared/pruning';
import type { Cause, Fix } from '../shared/report';
import { isTopicLead, type ComparedText } from './likeness';

const passageOf = ({ doc, passage }: ComparedText) =>
  passage ?? doc.passages.find(({ block }) => block.kind !== 'section');

export const spanOf = (compared: ComparedText): Span | undefined => passageOf(compared);

export const placeOf = (compared: ComparedText): FileLine => ({
  path: compared.doc.path,
  line: passageOf(compared)?.block.start ?? 0,
});

/** Names a text for a message, such as `line 4 of CLAUDE.md`. */
export function describeText({ snapshot: { setup } }: CheckInput, compared: ComparedText): string {
  const { doc } = compared;
  if (doc.kind === 'topic' && isTopicLead(compared)) return `the topic "${doc.topic.title}"`;
  const file = doc.kind === 'instruction' ? setup.label(doc.path) : setup.machine.paths.basename(doc.path);
  return `line ${placeOf(compared).line + 1} of ${file}`;
}

/** A topic without its fact makes no sense, so it goes whole. */
export function pruneComparedText(input: CheckInput, compared: ComparedText, title: string): Fix[] {
  const { doc, passage } = compared;
  if (doc.kind === 'topic' && isTopicLead(compared)) return [pruneTopic(doc.store, doc.topic, title)];
  const fix = passage && pruningFor(input, doc, passage)?.fix;
  return fix ? [{ ...fix, title }] : [];
}

/** All that one file repeats of another is one decision. Plain copies that load twice at start can go in one step. */
export function causeOfPair({ snapshot }: CheckInput, copy: string, original: string, costsAtStart = false): Cause {
  const { label, machine } = snapshot.setup;
  const { paths } = machine;
  // A store's path is long, and every skill's file has the same name.
  const nameOf = (path: string): string =>
    snapshot.stores.some(({ dir }) => paths.within(path, dir)) ? paths.basename(path) : label(path);
  return {
    key: [copy, original, costsAtStart].join('\n'),
    subject: `${nameOf(copy)} repeats ${copy === original ? 'itself' : nameOf(original)}`,
    noun: 'statement',
    fixTitle: costsAtStart ? 'Prune the copies' : undefined,
  };
}

export const showBothFix = (other: ComparedText): Fix => ({
  title: 'Show both',
  action: { kind: 'compare', other: placeOf(other) },
});
