import { loadedText, sourceLine } from '../markdown/loaded-text';
import { countBreaks } from '../text';
import { count } from '../words';

const MAX_INDEX_LINES = 200;
/** In UTF-16 units, not bytes. */
const MAX_INDEX_CHARACTERS = 25_000;

/** How much of an index Claude Code reads. */
export interface Cut {
  /** What loads. */
  readonly text: string;
  /** The size of the whole index, as the two limits count it. */
  readonly lines: number;
  readonly characters: number;
  /** The first line of the file, from 0, that doesn't load at all. Missing when nothing is cut. */
  readonly line: number | undefined;
}

export function cutIndex(source: string): Cut {
  const loaded = loadedText(source);
  const whole = loaded.text.trim();
  const lines = whole ? whole.split('\n') : [];
  let text = lines.slice(0, MAX_INDEX_LINES).join('\n');
  if (text.length > MAX_INDEX_CHARACTERS) {
    const lastBreak = text.lastIndexOf('\n', MAX_INDEX_CHARACTERS);
    text = text.slice(0, lastBreak > 0 ? lastBreak : MAX_INDEX_CHARACTERS);
  }
  const size = { text: text.trim(), lines: lines.length, characters: whole.length };
  if (text === whole) return { ...size, line: undefined };
  const leading = loaded.text.slice(0, loaded.text.length - loaded.text.trimStart().length);
  return { ...size, line: sourceLine(loaded, countBreaks(leading + size.text) + 1) };
}

/** How full an index is, by whichever limit is nearer. */
export function describeCut({ lines, characters }: Cut): string {
  const [used, limit, unit] =
    characters / MAX_INDEX_CHARACTERS > lines / MAX_INDEX_LINES
      ? [characters, MAX_INDEX_CHARACTERS, 'character']
      : [lines, MAX_INDEX_LINES, 'line'];
  return `${used.toLocaleString('en-US')} / ${count(limit, unit)}`;
}
