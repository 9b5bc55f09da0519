import { Disposable } from 'vscode';
import type { Edits } from '../edits/edits';
import type { Librarian } from '../library';
import type { Model } from '../model';
import type { Rescue } from './rescue';
import { registerRescue } from './rescue-commands';
import { registerSearch } from './search';
import { registerTransfer } from './transfer';
import { registerProjectsView } from './view';

interface Services {
  readonly model: Model;
  readonly librarian: Librarian;
  readonly edits: Edits;
  readonly rescue: Rescue;
}

/** The All Projects view, search, and the commands that adopt, export or import a store. */
export const registerProjects = ({ model, librarian, edits, rescue }: Services): Disposable =>
  Disposable.from(
    registerRescue(model, rescue),
    registerProjectsView(model, librarian, edits),
    registerSearch(model, librarian),
    registerTransfer(model, edits.previews),
  );
