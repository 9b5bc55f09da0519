import { readText } from '../files';
import type { Machine } from '../machine';
import { readFrontmatter } from '../markdown/frontmatter';
import { REDACTED } from '../secrets';
import { archiveEntry } from './entries';

/** Something to delete for good. */
export interface Traces {
  /** The archive's entries that go whole. */
  readonly files: readonly string[];
  /** Topics that are gone, of which every version goes. */
  readonly topics: readonly string[];
  /** A text without it. */
  readonly scrub: (text: string) => string;
}

/** Shorter text is only taken for a copy where it has a line to itself. */
const MIN_INSIDE_LINE = 20;

/** Finds a text however it is indented and its lines end. A regular expression would be too large for a long one. */
function withoutText(text: string, needle: string, replacement: string, anywhere: boolean): string {
  const words = needle.trim().split(/\s+/);
  const [first = ''] = words;
  const space = /\s+/y;
  let [result, done] = ['', 0];
  for (let from = first ? text.indexOf(first) : -1; from >= 0; from = text.indexOf(first, Math.max(done, from + 1))) {
    let to = from + first.length;
    const isCopy = words.slice(1).every((word) => {
      space.lastIndex = to;
      to = space.test(text) && text.startsWith(word, space.lastIndex) ? space.lastIndex + word.length : -1;
      return to >= 0;
    });
    const rest = isCopy ? /^[ \t]*(?:\r?\n|$)/.exec(text.slice(to, to + 200)) : null;
    const hasLine = rest !== null && !text.slice(text.lastIndexOf('\n', from) + 1, from).trim();
    if (!isCopy || !(hasLine || anywhere)) continue;
    result += text.slice(done, from) + replacement;
    done = to + (hasLine && !replacement ? rest[0].length : 0);
  }
  return result + text.slice(done);
}

export const tracesOfSecret = (secret: string): Traces => ({
  files: [],
  topics: [],
  scrub: (text) => withoutText(text, secret, REDACTED, true),
});

/** A topic leaves traces by its body, its description and its index line. */
export function tracesOfEntries(machine: Machine, files: readonly string[]): Traces {
  const entries = files.map((file) => archiveEntry(machine, file));
  const needles = entries.flatMap(({ file, origin }) => {
    const text = readText(machine, file) ?? '';
    const { body, fields } = readFrontmatter(text);
    const description = fields.get('description') ?? '';
    const lines = (origin.indexLines ?? []).map((line) => line.replace(/\n\s*(?:[-*+]|\d+[.)]) [^]*/, ''));
    const own = lines
      .flatMap((line) => line.split(/ [·|] (?=\W*\[)/))
      .filter((part) => part.includes(machine.paths.basename(origin.path)));
    return origin.kind === 'topic'
      ? [body, ...own, ...(description.length >= MIN_INSIDE_LINE ? [description] : [])]
      : [text];
  });
  const isGone = (path: string): boolean => machine.disk.stat(path).kind === 'missing';
  return {
    files,
    topics: entries.flatMap(({ origin: { kind, path } }) =>
      (kind === 'topic' || kind === 'index') && isGone(path) ? machine.disk.realPath(path) : [],
    ),
    scrub: (text) =>
      needles.reduce((all, needle) => withoutText(all, needle, '', needle.trim().length >= MIN_INSIDE_LINE), text),
  };
}
