import { applySplices, type Span } from '../../base/text';
import { importQuestions } from '../../edits/comparing/import-questions';
import { planOneSource, type OneSourceEdit } from '../../edits/agents/one-source';
import type { EntryRef } from '../../edits/entry-ref';
import { locateExcerpts, rewriteKeepingTopicAge, type TextExcerpt } from '../../edits/excerpt';
import { planFileRepair, type FileRepair } from '../../edits/file-repairs';
import { planShortenIndexLines } from '../../edits/fit/shorten';
import { ignoreInGit } from '../../edits/git-ignore';
import { planLinkImport } from '../../edits/move/link-import';
import { planMoveInstructions, planMoveToSkill } from '../../edits/move/move-instruction';
import { planMoveRule, planMoveToDocument } from '../../edits/move/move-to-document';
import { planAdoptStore, planArchiveStores, withStoreOpen } from '../../edits/move/whole-store';
import { planPrune } from '../../edits/prune/prune';
import { insertionPointAtEnd, insertTextAt } from '../../edits/sections';
import { planOwnStore } from '../../edits/settings/own-store';
import { planUseCommittedStore } from '../../edits/settings/use-committed-store';
import { planExtractToTopic } from '../../edits/topics/extract';
import { planAddToIndex } from '../../edits/topics/list-topics';
import type { ExternalStore } from '../../loading/context';
import { readFrontmatter } from '../../markdown/frontmatter';
import { outlineOf } from '../../markdown/outline';
import type { Snapshot } from '../../model/snapshot';
import type { EditIntent, FilePart } from '../../plan/intent';
import { readFileToEdit, textFileChange, type FileChange, type Plan } from '../../plan/plan';
import type { ConfirmationQuestion } from '../../plan/questions';
import { validatePlan, withQuestions } from '../../plan/validate';

interface Wording {
  /** What was done, as a sentence. */
  readonly summary: string;
  readonly question?: ConfirmationQuestion;
  /** One or more files that are meant to start or stop loading, so that this needs no question. */
  readonly loads?: string | readonly string[] | undefined;
}

/** An edit as plain data, which a check can offer and another thread can plan. */
export type FixEdit =
  | {
      readonly kind: 'prune';
      readonly refs: readonly EntryRef[];
      readonly excerpts: readonly TextExcerpt[];
      readonly question?: ConfirmationQuestion | undefined;
    }
  | ({
      readonly kind: 'replace';
      readonly replacements: readonly (TextExcerpt & { readonly text: string })[];
    } & Wording)
  | ({ readonly kind: 'append'; readonly path: string; readonly text: string } & Wording)
  | { readonly kind: 'adopt'; readonly store: ExternalStore }
  | { readonly kind: 'archive-store'; readonly storeDir: string }
  | { readonly kind: 'own-store'; readonly copies: boolean }
  | { readonly kind: 'use-committed-store'; readonly storeDir: string; readonly shares?: readonly string[] }
  | { readonly kind: 'repair'; readonly repair: FileRepair }
  | ({ readonly kind: 'one-source' } & OneSourceEdit)
  | { readonly kind: 'ignore'; readonly path: string }
  | { readonly kind: 'list'; readonly storeDir: string; readonly topics: readonly string[] }
  | { readonly kind: 'shorten-index'; readonly storeDir: string; readonly topics: readonly string[] }
  | { readonly kind: 'extract'; readonly ref: EntryRef }
  | { readonly kind: 'link-import'; readonly path: string; readonly when: string }
  | { readonly kind: 'move-rule'; readonly path: string; readonly to: string }
  | ({ readonly refs: readonly EntryRef[] } & (
      | { readonly kind: 'move-to-rule'; readonly name: string; readonly paths: readonly string[] }
      | { readonly kind: 'move-to-skill'; readonly name: string; readonly description: string }
      | { readonly kind: 'move-to-document'; readonly to: string; readonly when: string }
    ));

/** A repair of the frontmatter changes where the text starts or when it loads, and so bears on all of the file. */
function reworded(path: string, [before, after]: readonly [string, string], spans: readonly Span[]): FilePart[] {
  const [old, now] = [readFrontmatter(before), readFrontmatter(after)];
  const isRepair = (old.bodyLine === 0) !== (now.bodyLine === 0) || old.fields.get('paths') !== now.fields.get('paths');
  return isRepair ? [{ path }] : spans.map((span) => ({ path, span }));
}

/**
 * Makes the validated plan for a fix's edit, on the disk as it is in this snapshot. Throws a `Refusal` if it no longer
 * fits.
 */
export function planFixEdit(snapshot: Snapshot, title: string, edit: FixEdit): Plan {
  const { setup } = snapshot;
  const worded = (
    { summary, question, loads }: Wording,
    changes: readonly FileChange[],
    intent: EditIntent = {},
  ): Plan =>
    validatePlan(snapshot, {
      title,
      summary,
      changes,
      intent: { ...intent, switches: [loads ?? []].flat() },
      questions: question ? [question] : [],
    });
  switch (edit.kind) {
    case 'prune':
      return planPrune(snapshot, edit.refs, edit.excerpts, edit.question && [edit.question]);
    case 'replace': {
      const files = locateExcerpts(setup, edit.replacements).map((one) => ({
        ...one,
        text: applySplices(one.file.text, one.found),
      }));
      const changes = files.map(({ path, file, text }) => rewriteKeepingTopicAge(snapshot, path, file, text));
      return worded(edit, changes, {
        rewords: files.flatMap(({ path, file, text, found }) => reworded(path, [file.text, text], found)),
      });
    }
    case 'append': {
      const file = readFileToEdit(setup, edit.path);
      const outline = outlineOf(file?.text ?? '');
      const plan = worded(edit, [
        textFileChange(
          setup,
          edit.path,
          'destination',
          file,
          insertTextAt(outline, insertionPointAtEnd(outline), edit.text),
        ),
      ]);
      const imported = [edit.loads ?? []].flat();
      return withQuestions(
        plan,
        imported.flatMap((path) => importQuestions(snapshot, edit.path, path)),
      );
    }
    case 'adopt':
      return planAdoptStore(withStoreOpen(snapshot, edit.store), edit.store.dir);
    case 'archive-store':
      return planArchiveStores(snapshot, [edit.storeDir]);
    case 'own-store':
      return planOwnStore(snapshot, edit.copies);
    case 'use-committed-store':
      return planUseCommittedStore(snapshot, edit.storeDir, edit.shares);
    case 'repair':
      return planFileRepair(snapshot, title, edit.repair);
    case 'one-source':
      return planOneSource(snapshot, title, edit);
    case 'ignore':
      return worded({ summary: `Git now ignores ${setup.label(edit.path)}.` }, ignoreInGit(setup, edit.path));
    case 'list':
      return planAddToIndex(snapshot, edit.storeDir, edit.topics);
    case 'shorten-index':
      return planShortenIndexLines(snapshot, edit.storeDir, edit.topics);
    case 'extract':
      return planExtractToTopic(snapshot, edit.ref);
    case 'link-import':
      return planLinkImport(snapshot, edit.path, edit.when);
    case 'move-rule':
      return planMoveRule(snapshot, edit.path, edit.to);
    case 'move-to-rule':
      return planMoveInstructions(snapshot, edit.refs, { kind: 'rule', name: edit.name, paths: edit.paths });
    case 'move-to-skill':
      return planMoveToSkill(snapshot, edit.refs, edit);
    case 'move-to-document':
      return planMoveToDocument(snapshot, edit.refs, edit.to, edit.when);
  }
}
