import { countLineBreaks } from '../base/text';
import { formatNumber } from '../base/words';
import { loadedText, toSourceLine } from '../markdown/loaded-text';
import { INDEX_LIMITS, nearerLimit, type IndexLimitKind, type IndexSize } from './limits';

/** How much of an index Claude Code reads. The size is that of the whole index. */
export interface IndexCut extends IndexSize {
  /** What loads. */
  readonly text: string;
  /** The first line of the file, from 0, that doesn't load at all. Missing when nothing is cut. */
  readonly line: number | undefined;
  /** The limit at which reading stops. */
  readonly by?: IndexLimitKind;
  /** Whether it stops inside the line before `line`. */
  readonly midLine?: boolean;
}

/** Cuts the text of an index where Claude Code stops reading it. */
export function cutIndex(source: string): IndexCut {
  const loaded = loadedText(source);
  const whole = loaded.text.trim();
  const lines = whole ? whole.split('\n') : [];
  const head = lines.slice(0, INDEX_LIMITS.lines).join('\n');
  const by = head.length > INDEX_LIMITS.characters ? 'characters' : 'lines';
  const lastBreak = by === 'lines' ? head.length : head.lastIndexOf('\n', INDEX_LIMITS.characters);
  const text = head.slice(0, lastBreak > 0 ? lastBreak : INDEX_LIMITS.characters);
  const size = { text: text.trim(), lines: lines.length, characters: whole.length };
  if (text === whole) return { ...size, line: undefined };
  const leading = loaded.text.slice(0, loaded.text.length - loaded.text.trimStart().length);
  return { ...size, by, midLine: lastBreak <= 0, line: toSourceLine(loaded, countLineBreaks(leading + size.text) + 1) };
}

/** How full an index is, by the limit that cuts it or else the nearer one. */
export function describeIndexUsage(cut: IndexCut): string {
  const limit = cut.by ?? nearerLimit(cut);
  return `${formatNumber(cut[limit])} / ${formatNumber(INDEX_LIMITS[limit])} ${limit}`;
}
