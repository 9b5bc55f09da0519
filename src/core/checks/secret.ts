import type { Doc } from '../claims/documents';
import { instructionFilesOf } from '../loading/context';
import { hasEntries, sourcePath } from '../loading/shown-files';
import { findSecrets, REDACTED } from '../secrets/secrets';
import { eachDoc } from './each-doc';
import { at, editFix, MOST_IN_A_FILE, replaceFix, type Check, type Report } from './finding';

const reportsIn = (file: Pick<Doc, 'path' | 'source' | 'editable'>, importer?: string): Report[] =>
  findSecrets(file.source)
    .slice(0, MOST_IN_A_FILE)
    .map((found) => {
      const redact = replaceFix('Redact it', file, [{ ...found, text: REDACTED }], {
        summary: 'Redacted it. Replace the credential too: transcripts, git and the undo history may still hold it.',
      });
      return {
        ...at(file, found),
        subject: found.kind.replace(/^an? (.)/, (_, first: string) =>
          found.kind.includes('npm') ? first : first.toUpperCase(),
        ),
        message: `It holds what looks like ${found.kind}, ${importer ? `and ${importer} sends it to the model by importing it` : 'which is sent to the model whenever this text is'}.`,
        fixes: file.editable ? [redact, editFix()] : [editFix('Open the file')],
      };
    });

const inDocs = eachDoc((_, doc) => reportsIn(doc));

export const secret: Check = (material) => {
  const { setup } = material.snapshot;
  // An imported .env is the program's own file: the cure is to stop importing it.
  const imported = instructionFilesOf(material.snapshot).flatMap((file) => {
    const importer = file.importers.at(-1);
    return hasEntries(file) || importer === undefined
      ? []
      : reportsIn({ path: sourcePath(setup, file), source: file.source, editable: false }, setup.label(importer));
  });
  return [...inDocs(material), ...imported];
};
