// Diffs of what an edit would change, with their secrets masked.
import { withoutBom } from '../../core/base/text';
import { contentAsText } from '../../core/plan/diff';
import type { FileChange, FileContent } from '../../core/plan/plan';
import type { FileDiff } from '../../protocol/dialogs';
import { editor } from '../services/editor';
import { maskForDisplay } from '../services/masking';

type Sides = Pick<FileChange, 'path' | 'before' | 'after'>;

const sideOf = (content: FileContent): string | undefined =>
  content.kind === 'absent' ? undefined : maskForDisplay(withoutBom(contentAsText(content)));

const diffOf = ({ path, before, after }: Sides): FileDiff => ({ path, before: sideOf(before), after: sideOf(after) });

/** Shows changes side by side, and settles when the user closes them. */
export const showDiff = (title: string, changes: readonly Sides[], hint?: string): Promise<void> =>
  editor.showDiff(title, changes.map(diffOf), hint);

/** The same in the middle of a dialog, which goes on afterwards. */
export const pauseForDiff = (title: string, changes: readonly Sides[]): Promise<void> =>
  showDiff(title, changes, 'Close the diff to continue');

/** Shows the change to one file, and leaves it open. */
export const showFileDiff = (title: string, change: Sides): Promise<void> =>
  editor.compare(maskForDisplay(title), diffOf(change));

/** The same for several files. */
export const showDiffOfFiles = (title: string, changes: readonly Sides[]): Promise<void> =>
  editor.compareSeveral(title, changes.map(diffOf));
