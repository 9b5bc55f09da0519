// How the rules on duplicates and conflicts name and prune one side of a pair.
import type { Place, Span } from '../../base/text';
import type { Fix, Material } from '../shared/finding';
import { pruneTopic, pruning } from '../shared/pruning';
import { isLead, type Saying } from './likeness';

const passageOf = ({ doc, passage }: Saying) => passage ?? doc.passages.find(({ block }) => block.kind !== 'section');

export const spanOf = (saying: Saying): Span | undefined => passageOf(saying);

export const placeOf = (saying: Saying): Place => ({
  path: saying.doc.path,
  line: passageOf(saying)?.block.start ?? 0,
});

export function nameOf({ snapshot: { setup } }: Material, saying: Saying): string {
  const { doc } = saying;
  if (doc.kind === 'topic' && isLead(saying)) return `the topic "${doc.topic.title}"`;
  return `line ${placeOf(saying).line + 1} of ${doc.kind === 'instruction' ? setup.label(doc.path) : setup.machine.paths.basename(doc.path)}`;
}

/** A topic without its fact makes no sense, so it goes whole. */
export function pruneSaying(material: Material, saying: Saying, title: string): Fix[] {
  const { doc, passage } = saying;
  if (doc.kind === 'topic' && isLead(saying)) return [pruneTopic(doc.store, doc.topic, title)];
  const fix = passage && pruning(material, doc, passage)?.fix;
  return fix ? [{ ...fix, title }] : [];
}

export const showBoth = (other: Saying): Fix => ({
  title: 'Show both',
  action: { kind: 'compare', other: placeOf(other) },
});
