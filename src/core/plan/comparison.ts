// The model before and after a plan, as the parts of the validation need it.
import { readFrontmatter } from '../markdown/frontmatter';
import { splitFrontmatter } from '../markdown/loaded-text';
import type { Page } from '../model/page';
import { pageFinder } from '../model/pages';
import type { Snapshot } from '../model/snapshot';
import { structureOf, type Structure } from '../model/statements';
import { contentAsText } from './diff';
import type { Intent } from './intent';
import type { Change } from './plan';
import type { Question } from './questions';
import { snapshotAfter } from './steps';

/** A Markdown file that the plan changes. A page is missing where the file isn't there, or is no part of the model. */
export interface ChangedFile {
  readonly change: Change;
  readonly before: Page | undefined;
  readonly after: Page | undefined;
}

/** The snapshots before and after a plan, with its changes and its intent. Each part of the validation gets this. */
export interface Comparison {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly intent: Intent;
  /** The plan's changes, without those to the archive. */
  readonly changes: readonly Change[];
  readonly files: readonly ChangedFile[];
  /** Whether a loss is one that the user means, since it reverses an effect of the edit that is taken back. */
  readonly isMeant: (effect: string) => boolean;
}

/** What one part of the validation finds. */
export interface Outcome {
  readonly questions: readonly Question[];
  /** The ids of what starts to load, to lead somewhere or to be reached. Undo may take these away again. */
  readonly effects: readonly string[];
}

export function comparisonOf(before: Snapshot, all: readonly Change[], intent: Intent): Comparison {
  const changes = all.filter(({ role }) => role !== 'archive');
  const after = snapshotAfter(before, all);
  const oldPage = pageFinder(before);
  const newPage = pageFinder(after);
  const files = changes
    .filter(({ path }) => /\.md$/i.test(path))
    .map((change) => ({
      change,
      before: change.before.kind === 'absent' ? undefined : oldPage(change.path),
      after: change.after.kind === 'absent' ? undefined : newPage(change.path),
    }));
  const reversed = new Set(intent.reverses);
  return { before, after, intent, changes, files, isMeant: (effect) => reversed.has(effect) };
}

/** Parses `text` as a version of a changed file. The kind of file decides where its frontmatter ends. */
export function versionOf({ before, after }: ChangedFile, text: string): Structure {
  const { kind } = before ?? after ?? {};
  const isLoaded = kind === 'index' || kind === 'instruction';
  const { bodyLine } = isLoaded ? splitFrontmatter(text) : readFrontmatter(text);
  return structureOf(text, bodyLine);
}

export const sideOf = (file: ChangedFile, side: 'before' | 'after'): Structure =>
  versionOf(file, file.change[side].kind === 'file' ? contentAsText(file.change[side]) : '');
