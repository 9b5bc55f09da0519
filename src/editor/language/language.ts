import { Disposable } from 'vscode';
import type { Edits } from '../edits/edits';
import type { Librarian } from '../library';
import type { Model } from '../model';
import { registerActions } from './actions';
import { registerLinks } from './links';
import { registerRuleCounts } from './rule-counts';
import { registerUnloaded } from './unloaded';

/** What the text editor does for memory and instruction files, and for no other. */
export const registerLanguage = (model: Model, edits: Edits, librarian: Librarian): Disposable =>
  Disposable.from(
    registerUnloaded(model),
    registerLinks(model),
    registerActions(model, edits),
    registerRuleCounts(model, librarian),
  );
