import { Disposable, type Uri } from 'vscode';
import type { Changed } from '../../core/features/history/changes';
import type { Previews } from '../edits/previews';
import type { KeptAnswer } from '../kept-answer';
import type { Librarian } from '../library';
import type { Model } from '../model';
import { registerChanges } from './changes';
import { registerHandoff } from './handoff';
import { registerVersions } from './versions';

interface Services {
  readonly model: Model;
  readonly librarian: Librarian;
  readonly changes: KeptAnswer<Changed[]>;
  readonly previews: Previews;
}

/** Recording versions, the commands that show, keep or revert them, and the set-up of handoff. */
export const registerHistory = (extension: Uri, { model, librarian, changes, previews }: Services): Disposable =>
  Disposable.from(
    registerChanges(model, librarian, changes, previews),
    registerVersions(model, previews, changes),
    registerHandoff(extension, model, previews),
  );
