import { exists } from '../base/files';
import { quotedTitle } from '../base/words';
import type { Setup } from '../loading/setup';
import { secretsInProject } from '../model/known-secrets';
import type { Snapshot } from '../model/snapshot';
import { machineAfterChanges } from '../plan/overlay';
import { Refusal, type Plan } from '../plan/plan';
import type { ConfirmationQuestion } from '../plan/questions';
import { findSecrets, maskWithKnownSecrets } from '../secrets/secrets';
import { projectTopFolder, type Destination } from './destinations';
import { ignoreInGit, visibleToGit } from './git-ignore';
import { findPersonalData, findPersonalWording } from './personal-data';

/** Remarks for when text from a store, which the whole repository shares, will reach only one folder or worktree. */
function narrowerReachRemarks(setup: Setup, { path, audience }: Destination): string[] {
  const { project, machine } = setup;
  if (!project || audience === 'everywhere') return [];
  const top = projectTopFolder(setup);
  const { paths } = machine;
  const remarks: string[] = [];
  if (project.cwd !== top && paths.within(path, project.cwd)) {
    remarks.push(`Only work in ${paths.slashed(paths.relative(top, project.cwd))} gets it.`);
  }
  const isWorktree = project.root !== (project.checkout ?? project.root);
  if (audience === 'checkout' && isWorktree) remarks.push('Only this worktree has it.');
  return remarks;
}

function personalQuestions({ machine, label }: Setup, path: string, text: string): ConfirmationQuestion[] {
  const personal = findPersonalData(text, machine.home);
  return personal.length > 0 ? [{ kind: 'personal-data', file: label(path), found: personal }] : [];
}

/** Asks before words such as "The user wants" go into a file that a team shares. */
export function personalWordingQuestions(
  { label }: Setup,
  { destination, added, shared }: { destination: Destination; added: string; shared: boolean },
): ConfirmationQuestion[] {
  const found = shared && destination.audience === 'team' ? findPersonalWording(added) : [];
  return found.length > 0 ? [{ kind: 'personal-wording', file: label(destination.path), found }] : [];
}

/**
 * Works out whether others may get, through git, text that is added to a destination. Gives the changes that keep a
 * local file out of git, and what to ask before personal data is shared.
 */
export function assessGitSharing(
  setup: Setup,
  destination: Destination,
  added: string,
): Pick<Plan, 'changes' | 'questions' | 'remarks'> & { shared: boolean } {
  const { machine, project, label } = setup;
  const { audience } = destination;
  const path = machine.disk.realPath(destination.path);
  const changes = audience === 'checkout' ? ignoreInGit(setup, path) : [];
  const isTracked = machine.isTracked(path);
  // Where git can't say, a file that is already there may be tracked.
  const isUnsure = isTracked === undefined && exists(machine, path);
  const shared =
    isTracked === true ||
    isUnsure ||
    visibleToGit(machineAfterChanges(machine, changes), path) ||
    (audience === 'team' && !project?.checkout);
  const place = label(destination.path);
  const trackedQuestion: ConfirmationQuestion = { kind: isUnsure ? 'may-be-tracked' : 'tracked', file: place };
  const questions = [
    ...(shared && audience === 'checkout' ? [trackedQuestion] : []),
    ...(shared ? personalQuestions(setup, destination.path, added) : []),
  ];
  return { changes, shared, questions, remarks: narrowerReachRemarks(setup, destination) };
}

/** Refuses a text that holds what looks like a secret. `verb` names the edit in the message. */
export function requireNoSecret(snapshot: Snapshot, verb: string, entry: { title: string }, text: string): void {
  const known = secretsInProject(snapshot);
  const [secret] = findSecrets(text, known);
  if (secret) {
    throw new Refusal(
      `Can't ${verb} ${maskWithKnownSecrets(known, quotedTitle(entry))}: its text holds what looks like ${secret.kind}. Redact that first.`,
    );
  }
}

/** What to ask before text goes into a store's file. `ifShared` gets the text if others may get that file through git. */
export function storeSharingQuestions(
  setup: Setup,
  path: string,
  text: string,
  ifShared?: (text: string) => void,
): ConfirmationQuestion[] {
  const { machine } = setup;
  if (!visibleToGit(machine, machine.disk.realPath(path))) return [];
  ifShared?.(text);
  return personalQuestions(setup, path, text);
}
