import { splice, type Span } from '../../base/text';
import type { EntryRef } from '../../edits/entry-ref';
import { byFile, correction, type Excerpt } from '../../edits/excerpt';
import { ignoreInGit } from '../../edits/git-ignore';
import { planPrune } from '../../edits/prune/prune';
import { inserted, spotAtEnd } from '../../edits/sections';
import { planList } from '../../edits/topics/list-topics';
import { readFrontmatter } from '../../markdown/frontmatter';
import { outlineOf } from '../../markdown/outline';
import type { Snapshot } from '../../model/snapshot';
import type { Intent, Part } from '../../plan/intent';
import { fileToEdit, rewrite, type Change, type Plan } from '../../plan/plan';
import type { Question } from '../../plan/questions';
import { validatePlan } from '../../plan/validate';

interface Wording {
  /** What was done, as a sentence. */
  readonly summary: string;
  readonly question?: Question;
  /** A file that is meant to start loading, so that this needs no question. */
  readonly loads?: string | undefined;
}

/** An edit as plain data, which a check can offer and another thread can plan. */
export type Edit =
  | {
      readonly kind: 'prune';
      readonly refs: readonly EntryRef[];
      readonly excerpts: readonly Excerpt[];
      readonly question?: Question | undefined;
    }
  | ({
      readonly kind: 'replace';
      readonly replacements: readonly (Excerpt & { readonly text: string })[];
    } & Wording)
  | ({ readonly kind: 'append'; readonly path: string; readonly text: string } & Wording)
  | { readonly kind: 'ignore'; readonly path: string }
  | { readonly kind: 'list'; readonly storeDir: string; readonly topics: readonly string[] };

/** A repair of the frontmatter changes where the text starts or when it loads, and so bears on all of the file. */
function reworded(path: string, [before, after]: readonly [string, string], spans: readonly Span[]): Part[] {
  const [old, now] = [readFrontmatter(before), readFrontmatter(after)];
  const isRepair = (old.bodyLine === 0) !== (now.bodyLine === 0) || old.fields.get('paths') !== now.fields.get('paths');
  return isRepair ? [{ path }] : spans.map((span) => ({ path, span }));
}

/**
 * Makes the validated plan for a fix's edit, on the disk as it is in this snapshot. Throws a `Refusal` if it no longer
 * fits.
 */
export function planEdit(snapshot: Snapshot, title: string, edit: Edit): Plan {
  const { setup } = snapshot;
  const worded = ({ summary, question, loads }: Wording, changes: readonly Change[], intent: Intent = {}): Plan =>
    validatePlan(snapshot, {
      title,
      summary,
      changes,
      intent: { ...intent, switches: loads ? [loads] : [] },
      questions: question ? [question] : [],
    });
  switch (edit.kind) {
    case 'prune':
      return planPrune(snapshot, edit.refs, edit.excerpts, edit.question && [edit.question]);
    case 'replace': {
      const files = byFile(setup, edit.replacements).map((one) => ({ ...one, text: splice(one.file.text, one.found) }));
      const changes = files.map(({ path, file, text }) => correction(snapshot, path, file, text));
      return worded(edit, changes, {
        rewords: files.flatMap(({ path, file, text, found }) => reworded(path, [file.text, text], found)),
      });
    }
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
