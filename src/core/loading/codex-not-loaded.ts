import type { Setup } from './setup';

/** Why Codex passes over a file. */
export type CodexSkipReason =
  | { readonly code: 'empty' | 'config-ignored' }
  | { readonly code: 'unreadable'; readonly cause: string }
  | { readonly code: 'hidden'; readonly other: string; readonly isOtherEmpty: boolean }
  | { readonly code: 'untrusted' | 'other-unreadable' | 'above-root' | 'other-folder'; readonly other: string };

/** A file that exists, but that Codex passes over. */
export interface CodexSkippedFile {
  readonly path: string;
  readonly code: CodexSkipReason['code'];
  /** If the code is `hidden`, the file of the same folder that Codex takes instead. */
  readonly other?: string;
  /** A few words, for a row. */
  readonly summary: string;
  /** A whole sentence. */
  readonly reason: string;
}

function wording(reason: CodexSkipReason, label: Setup['label']): [summary: string, sentence: string] {
  const other = 'other' in reason ? label(reason.other) : '';
  switch (reason.code) {
    case 'empty':
      return ['empty', 'It is empty.'];
    case 'unreadable':
      return [reason.cause, `It can't be read: ${reason.cause}.`];
    case 'hidden':
      return [
        `hidden by ${other}`,
        `Codex takes one file from each folder, and ${other} comes first${reason.isOtherEmpty ? ', although it is empty' : ''}.`,
      ];
    case 'other-unreadable':
      return [`${other} can't be read`, `Codex loads none of the project's files, because it can't read ${other}.`];
    case 'untrusted':
      return ['untrusted project', `Codex loads none of the project's files, because ${other} marks it as untrusted.`];
    case 'config-ignored':
      return ['settings ignored', 'Codex ignores these settings until you tell it to trust the project.'];
    case 'above-root':
      return ["above the project's root", `It is above ${other}/, which Codex takes for the project's root.`];
    case 'other-folder':
      return ['in another folder', `Codex loads it only when it starts in ${other}/ or below.`];
  }
}

export function explainCodexSkip({ label }: Setup, path: string, reason: CodexSkipReason): CodexSkippedFile {
  const [summary, sentence] = wording(reason, label);
  return {
    path,
    code: reason.code,
    ...(reason.code === 'hidden' && { other: reason.other }),
    summary,
    reason: sentence,
  };
}
