import { instructionFilesOf } from '../loading/context';
import { hasEntries, sourcePath } from '../loading/shown-files';
import { findSecrets, REDACTED, type Secret } from '../secrets';
import { at, editFix, MOST_IN_A_FILE, replaceFix, type Check } from './finding';

const known = new WeakMap<object, Secret[]>();

function secretsIn(doc: { readonly source: string; readonly statements?: object }): Secret[] {
  const key = doc.statements ?? doc;
  const secrets = known.get(key) ?? findSecrets(doc.source);
  known.set(key, secrets);
  return secrets;
}

export const secret: Check = ({ docs, snapshot }) => {
  const { setup } = snapshot;
  // An imported .env is the program's own file: the cure is to stop importing it.
  const imported = instructionFilesOf(snapshot)
    .filter((file) => !hasEntries(file) && file.importers.length > 0)
    .map((file) => ({
      path: sourcePath(setup, file),
      source: file.source,
      editable: false,
      importer: file.importers.at(-1),
    }));
  return [...docs, ...imported].flatMap((doc) =>
    secretsIn(doc)
      .slice(0, MOST_IN_A_FILE)
      .map((found) => {
        const redact = replaceFix('Redact it', doc, [{ ...found, text: REDACTED }], {
          summary: 'Redacted it. Replace the credential too: transcripts, git and the undo history may still hold it.',
        });
        const importer = 'importer' in doc && doc.importer !== undefined ? setup.label(doc.importer) : undefined;
        return {
          ...at(doc, found),
          subject: found.kind.replace(/^an? (.)/, (_, first: string) =>
            found.kind.includes('npm') ? first : first.toUpperCase(),
          ),
          message: `It holds what looks like ${found.kind}, ${importer ? `and ${importer} sends it to the model by importing it` : 'which is sent to the model whenever this text is'}.`,
          fixes: doc.editable ? [redact, editFix()] : [editFix('Open the file')],
        };
      }),
  );
};
