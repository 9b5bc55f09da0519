// Merges frontmatter field by field, so that no field ever stands twice.
import { isBlank } from '../../base/text';
import { readFrontmatter } from '../../markdown/frontmatter';
import { linePieces, mergePieces, mergeSingleText } from './merge-sentences';
import {
  changedValue,
  isChangedByBoth,
  mapVersions,
  withoutConflict,
  type MergedText,
  type Versions,
} from './versions';

/** The start of a field. The groups are its indent and its key. */
const FIELD_START = /^([ \t]*)["']?([\w-]+)["']?[ \t]*:(?=\s|$)/;

/** Fields that say nothing of their own, and that Claude Code rewrites. Where both sides changed one, the remote's stays. */
const LABEL_FIELDS = new Set(['modified', 'originSessionId', 'node_type']);

/** The lines of each field of the outermost level. What stands before the first has the key `''`. */
function fieldsOf(yaml: string): Map<string, string> {
  const fields = new Map<string, string>();
  let current = '';
  let depth: number | undefined;
  for (const line of yaml ? yaml.split('\n') : []) {
    const [, indent = '', key] = FIELD_START.exec(line) ?? [];
    if (key !== undefined) depth ??= indent.length;
    if (key !== undefined && indent.length <= (depth ?? 0)) current = key;
    const above = fields.get(current);
    fields.set(current, above === undefined ? line : `${above}\n${line}`);
  }
  return fields;
}

const indentOf = (text: string): string => /^[ \t]*/.exec(text)?.[0] ?? '';

/** A `metadata:` whose fields follow on the lines below. */
const METADATA_START = /^metadata:[ \t]*\n/;

function mergeMetadata(field: Versions<string>): MergedText {
  const inner = mapVersions(field, (text) => text.replace(METADATA_START, ''));
  // All fields of one level need the same indent.
  const indented = mapVersions(
    inner,
    (text) => text && `\n${text}`.replaceAll(`\n${indentOf(text)}`, `\n${indentOf(inner.remote)}`).slice(1),
  );
  const { text, conflicts } = mergeFields(indented);
  return { text: `metadata:\n${text}`, conflicts };
}

function mergeWording(key: string, field: Versions<string>): MergedText {
  const values = mapVersions(field, (text) => readFrontmatter(`---\n${text}\n---\n`).fields.get(key) ?? '');
  // A name without spaces only repeats the file's name.
  if (key === 'name' && !/\s/.test(values.local)) return withoutConflict(field.remote);
  const { text, conflicts } = mergeSingleText(values);
  if (text === values.remote) return withoutConflict(field.remote);
  if (text === values.local) return withoutConflict(field.local);
  const asWritten = (value: string): string => JSON.stringify(value).slice(1, -1);
  return {
    text: `${indentOf(field.remote)}${key}: "${asWritten(text)}"`,
    conflicts: conflicts.map(([remote, local]) => [asWritten(remote), asWritten(local)]),
  };
}

/** A key alone on its line, and then only the items of a list. */
const isList = (field: string): boolean =>
  field.split('\n').every((line, at) => (at === 0 ? line.trimEnd().endsWith(':') : line.trimStart().startsWith('- ')));

/** A field without the quotes and the spacing that each writer chooses for itself. */
const plainField = (field: string): string => field.replace(/["']/g, '').replace(/\s+/g, ' ').trim();

/** A field that one side lacks is `''`. */
function mergeField(key: string, field: Versions<string>): MergedText {
  const { base, local, remote } = field;
  if (!isChangedByBoth(field)) return withoutConflict(changedValue(field));
  if (!local || !remote || LABEL_FIELDS.has(key)) return withoutConflict(remote || local);
  if (key === 'description' || key === 'name') return mergeWording(key, field);
  if (METADATA_START.test(local) && METADATA_START.test(remote)) {
    return mergeMetadata({ ...field, base: METADATA_START.test(base) ? base : '' });
  }
  const list = isList(local) && isList(remote) ? mergePieces(field, linePieces) : undefined;
  if (list !== undefined) return withoutConflict(list);
  const plain = mapVersions(field, plainField);
  if (!isChangedByBoth(plain)) return withoutConflict(changedValue(plain) === plain.remote ? remote : local);
  // Two values of any other field can't be joined, so the local one stays as a comment.
  if (local.startsWith(`${remote}\n#`)) return withoutConflict(local);
  const comment = `\n${local}`.replaceAll('\n', '\n# ');
  if (remote.includes(comment)) return withoutConflict(remote);
  return { text: remote + comment, conflicts: key === '' ? [] : [[remote, comment.slice(1)]] };
}

/** Merges the lines between the dashes. The fields keep the remote's order, and new local ones follow. */
export function mergeFields(yaml: Versions<string>): MergedText {
  if (!isChangedByBoth(yaml)) return withoutConflict(changedValue(yaml));
  const fields = mapVersions(yaml, fieldsOf);
  const merged = [...new Set([...fields.remote.keys(), ...fields.local.keys()])].map((key) =>
    mergeField(
      key,
      mapVersions(fields, (all) => all.get(key) ?? ''),
    ),
  );
  return {
    text: merged.flatMap(({ text }) => (isBlank(text) ? [] : text)).join('\n'),
    conflicts: merged.flatMap(({ conflicts }) => conflicts),
  };
}
