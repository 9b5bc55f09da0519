// Merges the bytes of one file that both sides have changed.
import { isUtf8 } from 'node:buffer';
import { decodeUtf8, encodeUtf8 } from '../../../base/files';
import { bomOf, isBlank, lineEndOf, withLf, withoutBom } from '../../../base/text';
import { readFrontmatter } from '../../../markdown/frontmatter';
import { mergeBody } from './merge-body';
import { mergeFields } from './merge-frontmatter';
import { mapVersions, SIDES, withoutConflict, type MergedText, type TextConflict, type Versions } from './versions';

export interface MergedFile {
  readonly bytes: Uint8Array;
  readonly conflicts: readonly TextConflict[];
}

export const NO_BYTES = new Uint8Array();

/** Parsing a larger file, or one with more lines, would hold up the sync. */
const LIMITS = { bytes: 512 * 1024, lines: 10_000 };

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

const isSmall = (bytes: Uint8Array): boolean =>
  bytes.length <= LIMITS.bytes &&
  [LINE_FEED, CARRIAGE_RETURN].every((end) => bytes.filter((byte) => byte === end).length <= LIMITS.lines);

/** Whether a file is text that can be parsed and edited. */
export const isMergeable = (bytes: Uint8Array): boolean => isSmall(bytes) && isUtf8(bytes);

export const isSameBytes = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a === b || (a !== undefined && b !== undefined && Buffer.compare(a, b) === 0);

/** A file's text without a BOM, and with LF for every line end. */
export const plainTextOf = (bytes: Uint8Array): string => withLf(withoutBom(decodeUtf8(bytes)));

/** Splits a text into the lines between the dashes of its frontmatter, and its body. */
function splitText(text: string): { yaml: string; body: string } {
  const { body } = readFrontmatter(text);
  const lines = text
    .slice(0, text.length - body.length)
    .trim()
    .split('\n');
  return { yaml: lines.slice(1, -1).join('\n'), body };
}

type BodyMerger = (bodies: Versions<string>) => MergedText;

function mergeText(texts: Versions<string>, mergeBodies: BodyMerger): MergedText {
  const split = mapVersions(texts, splitText);
  const fields = mergeFields(mapVersions(split, ({ yaml }) => yaml));
  const body = mergeBodies(mapVersions(split, (one) => one.body));
  const same = SIDES.find((side) => split[side].yaml === fields.text && split[side].body === body.text);
  const frontmatter = fields.text && `---\n${fields.text}\n---\n`;
  return { text: same ? texts[same] : frontmatter + body.text, conflicts: [...fields.conflicts, ...body.conflicts] };
}

/** For a file that is too large to parse: the remote's lines less those that this machine removed, and then its new ones. */
function mergeLineSets(texts: Versions<string>): MergedText {
  const lines = mapVersions(texts, (text) => text.replace(/\n$/, '').split('\n'));
  const { base, local, remote } = mapVersions(lines, (all) => new Set(all));
  const kept = lines.remote.filter((line) => isBlank(line) || local.has(line) || !base.has(line));
  const added = lines.local.filter((line) => !isBlank(line) && !remote.has(line) && !base.has(line));
  return withoutConflict(`${[...kept, ...added].join('\n')}\n`);
}

/** UTF-16, as Windows PowerShell writes it, has no lines in common with any other encoding until it is converted. */
const fromUtf16 = (bytes: Uint8Array): Uint8Array =>
  bytes[0] === 0xff && bytes[1] === 0xfe ? encodeUtf8(Buffer.from(bytes.subarray(2)).toString('utf16le')) : bytes;

/** A BOM as it reads when each byte is taken for a character. */
const BOM_BYTES = /^\u00EF\u00BB\u00BF/;

/**
 * The result has the remote's line ends and BOM. If it says what one side says, it has that side's bytes. Where a
 * version isn't UTF-8, each byte is taken for a character, so that all bytes stay as they are.
 */
export function mergeFile(given: Versions<Uint8Array>, mergeBodies: BodyMerger = mergeBody): MergedFile {
  const files = mapVersions(given, fromUtf16);
  const all = [files.base, files.local, files.remote];
  const encoding = all.every((bytes) => isUtf8(bytes)) ? 'utf8' : 'latin1';
  const written = mapVersions(files, (bytes) => Buffer.from(bytes).toString(encoding));
  const texts = mapVersions(written, (text) =>
    withLf(withoutBom(encoding === 'utf8' ? text : text.replace(BOM_BYTES, ''))),
  );
  const { text, conflicts } = all.every(isSmall) ? mergeText(texts, mergeBodies) : mergeLineSets(texts);
  const same = SIDES.find((side) => texts[side] === text);
  const lineEnd = lineEndOf(written[same ?? 'remote']);
  const toBytes = (plain: string): Uint8Array => Buffer.from(plain.replaceAll('\n', lineEnd), encoding);
  const asRead = (version: string): string => decodeUtf8(toBytes(version));
  return {
    bytes: same ? given[same] : toBytes(bomOf(written.remote) + text),
    conflicts: conflicts.map(([remote, local]) => [asRead(remote), asRead(local)]),
  };
}
