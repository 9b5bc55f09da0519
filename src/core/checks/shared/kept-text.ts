// A kept finding is known by the text around it. How that is marked off is a stored format, so it must not change.
import type { Span } from '../../base/text';
import { wholeLinesAround } from '../../edits/excerpt';
import { codeSpans } from '../../markdown/links';
import { LIST_MARKER } from '../../markdown/outline';
import { textAt, type FileToCheck, type Passage } from '../claims/files-to-check';

/** A full stop before anything but a small letter, or a line break before a bold label. */
const BOUNDARY =
  /(?<!\b(?:e\.g|i\.e|vs|cf|etc))(?:[.!?][*_)"”]{0,20}\s+(?=[^\p{Ll}\s])|[。！？]\s*)|\r?\n\s{0,200}(?=\*\*[^*\n]{1,2000}(?::\*\*|\*\*:))/gu;

/** The text that a finding at `span` is known by. It comes back once this changes. */
export function keptText(doc: FileToCheck, passage: Passage, span: Span): string {
  const { kind, level } = passage.block;
  if (kind === 'table' || kind === 'code') return textAt(doc, wholeLinesAround(doc.source, span)).trimEnd();
  const text = textAt(doc, passage);
  if (kind === 'section' && level === 0) return text;
  const code = codeSpans(text);
  const offset = span.from - passage.from;
  const first = LIST_MARKER.exec(text)?.[0].length ?? 0;
  const starts = [...text.matchAll(BOUNDARY)]
    .filter(({ index }) => index > first && !code.some(({ from, to }) => from < index && index < to))
    .map(({ index, 0: boundary }) => index + boundary.length);
  const from = starts.findLast((start) => start <= offset) ?? first;
  const to = starts.find((start) => start > offset);
  return text.slice(from, to).trimEnd();
}
