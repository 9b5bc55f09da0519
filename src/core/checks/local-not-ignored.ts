import { visibleToGit } from '../edits/git-ignore';
import { instructionFilesOf } from '../loading/context';
import { displayLayerOf } from '../loading/shown-files';
import type { Snapshot } from '../model/snapshot';
import { defineCheck, type CheckInput } from './shared/check';
import { openFileFix, type CheckReport, type Fix } from './shared/report';

/** A path that needs no quotes in any shell. */
const SAFE_IN_A_SHELL = /^[\w./-]+$/;

/** The files that are meant for one person. For a store's index, it is the `whole` folder that git should ignore. */
function personalFiles(snapshot: Snapshot): { path: string; whole: string }[] {
  const instructions = instructionFilesOf(snapshot)
    .filter((file) => displayLayerOf(snapshot.setup, file) === 'local' && file.importers.length === 0)
    .map(({ path }) => ({ path, whole: path }));
  const indexes = snapshot.stores.flatMap(({ subagent, store }) =>
    subagent?.scope === 'local' && store?.index ? [{ path: store.indexPath, whole: store.dir }] : [],
  );
  return [...instructions, ...indexes];
}

function untrackFix(name: string): Fix {
  if (!SAFE_IN_A_SHELL.test(name)) return openFileFix('Open it');
  return {
    title: 'Copy the command that untracks it',
    action: { kind: 'copy', text: `git rm -r --cached -- ${name}` },
  };
}

function findFilesThatGitSees({ snapshot, codebase }: CheckInput): CheckReport[] {
  const { machine, project, label } = snapshot.setup;
  const { paths } = machine;
  const top = project?.checkout;
  if (top === undefined) return [];

  const isUnignored = (path: string): boolean => {
    // Git's own list also knows the user's global ignore file.
    if (codebase?.isFromGit) return codebase.files.includes(paths.slashed(paths.relative(top, path)));
    return visibleToGit(machine, path);
  };
  return personalFiles(snapshot).flatMap(({ path, whole }): CheckReport[] => {
    if (!paths.within(path, top)) return [];
    const isTracked = machine.isTracked(path) === true;
    const about = { path, source: '', subject: label(whole), identity: String(isTracked) };
    if (isTracked) {
      return [
        { ...about, message: 'It is meant for you alone, but git tracks it.', fixes: [untrackFix(label(whole))] },
      ];
    }
    if (!isUnignored(path)) return [];
    const message = "It is meant for you alone, but git doesn't ignore it, so it could be committed.";
    const ignore: Fix = { title: 'Have git ignore it', action: { kind: 'ignore', path: whole }, isMechanical: true };
    return [{ ...about, message, fixes: [ignore] }];
  });
}

export const localNotIgnored = defineCheck({
  name: 'local-not-ignored',
  help: 'A personal file that git can see',
  severity: 'warning',
  group: 'fix',
  word: 'not ignored by git',
  waitsForCode: true,
  run: findFilesThatGitSees,
});
