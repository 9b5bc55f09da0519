import { readBytes } from '../base/files';
import { decodeUtf16 } from '../edits/file-repairs';
import { instructionFilesOf } from '../loading/context';
import { parseRuleScope } from '../loading/rule-scope';
import { isMarkdown } from '../loading/shown-files';
import { splitFrontmatter } from '../markdown/loaded-text';
import type { MemoryPage } from '../model/page';
import type { FileToCheck } from './claims/files-to-check';
import { defineCheck, type CheckInput } from './shared/check';
import { shortPathOrName } from './shared/file-name';
import { forEachFile } from './shared/for-each-file';
import { repairFix } from './shared/repair-fix';
import { locationOf, openFileFix, type CheckReport } from './shared/report';

type File = Pick<MemoryPage, 'path' | 'source' | 'utf8'> & { readonly isManaged: boolean };

function fileOf(doc: FileToCheck): File {
  const { path, source } = doc;
  if (doc.kind !== 'instruction') return { path, source, utf8: doc.editable, isManaged: false };
  return { path, source, utf8: doc.file.utf8, isManaged: doc.file.layer === 'managed' };
}

/** UTF-16 without a byte order mark is often valid UTF-8, with a NUL beside each letter. */
export const isGarbled = (doc: FileToCheck): boolean => !fileOf(doc).utf8 || doc.source.includes('\0');

const NOT_UTF8 =
  'It is not valid UTF-8, so Claude gets some of it garbled. Saving it as it opens would destroy those letters. In VS Code, run Change File Encoding: first Reopen with Encoding, until the text reads right, and then Save with Encoding, as UTF-8.';
const HAS_NUL =
  'It has NUL characters, as text in UTF-16 does, so Claude gets that part garbled. Write that part again, and save the file as UTF-8.';

function reportsIn({ snapshot: { setup } }: CheckInput, file: File): CheckReport[] {
  const { path, source, utf8, isManaged } = file;
  if (utf8 && !source.includes('\0')) return [];
  const about = { subject: shortPathOrName(setup, path), identity: '' };
  const open = openFileFix('Open it');
  const read = readBytes(setup.machine, path);
  const text = read.kind === 'read' ? decodeUtf16(read.value) : undefined;
  if (text === undefined) {
    const from = Math.max(0, source.indexOf(utf8 ? '\0' : '\uFFFD'));
    const reopen = openFileFix('Open it, to Reopen with Encoding and then Save with Encoding');
    const advice = utf8 ? { message: HAS_NUL, fixes: [open] } : { message: NOT_UTF8, fixes: [reopen] };
    return [{ ...locationOf(file, { from, to: from + 1 }), ...about, ...advice }];
  }

  // A rule whose paths become readable stops loading at start.
  const isMechanical = parseRuleScope(splitFrontmatter(text).frontmatter) === undefined;
  const save = { ...repairFix('Save it as UTF-8', { kind: 'save-as-utf8', path }), isMechanical };
  const message = 'It is saved as UTF-16, but Claude Code reads it as UTF-8, so Claude gets it garbled.';
  return [{ ...locationOf(file), ...about, message, fixes: isManaged ? [open] : [save, open] }];
}

const findInMarkdown = forEachFile((input, doc) => reportsIn(input, fileOf(doc)));

/** An import can also be a file of another kind, such as JSON. */
const findInOtherImports = (input: CheckInput): CheckReport[] =>
  instructionFilesOf(input.snapshot)
    .filter((file) => !isMarkdown(file))
    .flatMap((file) => reportsIn(input, { ...file, isManaged: file.layer === 'managed' }));

export const notUtf8 = defineCheck({
  name: 'not-utf8',
  help: "A file that reaches Claude garbled, since it isn't UTF-8",
  severity: 'warning',
  group: 'fix',
  word: 'not UTF-8',
  run: (input) => [...findInMarkdown(input), ...findInOtherImports(input)],
});
