import { outlineOf } from '../markdown/outline';
import type { Snapshot } from '../snapshot';
import { splice } from '../text';
import type { EntryRef } from './entry-ref';
import { byFile, correction, type Excerpt } from './excerpt';
import { ignoreInGit } from './git-ignore';
import { planList } from './list-topics';
import { fileToEdit, rewrite, type Plan } from '../plan/plan';
import { planPruneAll } from './prune-text';
import { reviewed } from '../plan/validate';
import { inserted, spotAtEnd } from './sections';

interface Wording {
  /** What was done, as a sentence. */
  readonly summary: string;
  readonly question?: string;
  /** A file that is meant to start loading, so that this needs no question. */
  readonly loads?: string | undefined;
}

/** An edit as plain data, which a check can offer and another thread can plan. */
export type Edit =
  | { readonly kind: 'prune'; readonly refs: readonly EntryRef[]; readonly excerpts: readonly Excerpt[] }
  | ({
      readonly kind: 'replace';
      readonly replacements: readonly (Excerpt & { readonly text: string })[];
    } & Wording)
  | ({ readonly kind: 'append'; readonly path: string; readonly text: string } & Wording)
  | { readonly kind: 'ignore'; readonly path: string }
  | { readonly kind: 'list'; readonly storeDir: string; readonly topics: readonly string[] };

export function planEdit(snapshot: Snapshot, title: string, edit: Edit): Plan {
  const { setup } = snapshot;
  const worded = ({ summary, question, loads }: Wording, changes: Plan['changes']): Plan =>
    reviewed(
      snapshot,
      { title, summary, changes, questions: question ? [question] : [], remarks: [] },
      loads ? [loads] : [],
    );
  switch (edit.kind) {
    case 'prune':
      return planPruneAll(snapshot, edit.refs, edit.excerpts);
    case 'replace':
      return worded(
        edit,
        byFile(setup, edit.replacements).map(({ path, file, found }) =>
          correction(snapshot, path, file, splice(file.text, found)),
        ),
      );
    case 'append': {
      const file = fileToEdit(setup, edit.path);
      const outline = outlineOf(file?.text ?? '');
      return worded(edit, [
        rewrite(setup, edit.path, 'destination', file, inserted(outline, spotAtEnd(outline), edit.text)),
      ]);
    }
    case 'ignore':
      return worded({ summary: `Git now ignores ${setup.label(edit.path)}.` }, ignoreInGit(setup, edit.path));
    case 'list':
      return planList(snapshot, edit.storeDir, edit.topics);
  }
}
