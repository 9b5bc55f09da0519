import { visibleToGit } from '../edits/git-ignore';
import { instructionFilesOf } from '../loading/context';
import { shownLayer } from '../loading/shown-files';
import { defineCheck, type CheckFunction } from './shared/check';
import { editFix, type Fix, type Report } from './shared/report';

const findFilesThatGitSees: CheckFunction = ({ snapshot, codebase }) => {
  const { setup } = snapshot;
  const { machine, project, label } = setup;
  const { paths } = machine;
  const top = project?.checkout;
  const personal = [
    ...instructionFilesOf(snapshot)
      .filter((file) => shownLayer(setup, file) === 'local' && file.importers.length === 0)
      .map(({ path }) => ({ path, whole: path })),
    ...snapshot.stores.flatMap(({ subagent, store }) =>
      subagent?.scope === 'local' && store?.index ? [{ path: store.indexPath, whole: store.dir }] : [],
    ),
  ];
  return personal.flatMap(({ path, whole }): Report[] => {
    if (top === undefined || !paths.within(path, top)) return [];
    const tracked = machine.isTracked(path) === true;
    // Git's own list also knows the user's global ignore file.
    const isSeen = codebase?.isFromGit
      ? codebase.files.includes(paths.slashed(paths.relative(top, path)))
      : visibleToGit(machine, path);
    if (!tracked && !isSeen) return [];
    const name = label(whole);
    const untrack: Fix[] = /^[\w./-]+$/.test(name)
      ? [
          {
            title: 'Copy the command that untracks it',
            action: { kind: 'copy', text: `git rm -r --cached -- ${name}` },
          },
        ]
      : [editFix('Open it')];
    return [
      {
        path,
        source: '',
        subject: name,
        message: tracked
          ? 'It is meant for you alone, but git tracks it.'
          : "It is meant for you alone, but git doesn't ignore it, so it could be committed.",
        identity: String(tracked),
        fixes: tracked ? untrack : [{ title: 'Have git ignore it', action: { kind: 'ignore', path: whole } }],
      },
    ];
  });
};

export const localNotIgnored = defineCheck({
  name: 'local-not-ignored',
  help: 'A personal file that git can see',
  severity: 'warning',
  group: 'repair',
  word: 'not ignored by git',
  waitsForCode: true,
  run: findFilesThatGitSees,
});
