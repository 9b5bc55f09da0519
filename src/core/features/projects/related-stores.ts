// The stores that the open project left behind, and the other folders whose paths give the name of its own.
import { listFolderSorted } from '../../base/files';
import type { Machine } from '../../base/machine';
import type { StoreFacts } from '../../checks/shared/store-facts';
import { memoryDirOf } from '../../loading/context';
import { findProject, projectFolderName } from '../../loading/project';
import { readSetup, type Setup } from '../../loading/setup';
import { projectFolderStatusOf } from '../../model/stores/folder-standing';
import { findAdoptionCandidates, pathsNamedIn, type AdoptionCandidate } from './adoption-candidates';
import { listUnusedStores } from './catalog';
import { foldersInClaudeJson, isNameWithin, latestConversations, projectFolderFinder } from './project-paths';

type OtherFolders = Omit<StoreFacts, 'leftBehind'>;

const NO_OTHERS: OtherFolders = { sharedWith: [], earlier: undefined };

const NO_LETTER_OR_DIGIT = /[^\p{L}\p{N}]/gu;

/** Whether two paths differ only in their punctuation, as after `my_app` is renamed to `my-app`. */
function haveSameLetters({ paths }: Machine, a: string, b: string): boolean {
  const letters = (path: string): string => path.normalize().replace(NO_LETTER_OR_DIGIT, '');
  return paths.same(letters(a), letters(b));
}

/** Finds the other folders in which Claude has used the open project's store. A folder that it never ran in doesn't count. */
function findOtherFolders({ machine, configDir, project, autoMemory }: Setup): OtherFolders {
  const { paths, disk } = machine;
  // A store that the user has placed is shared on purpose, if at all.
  if (!project || !autoMemory || autoMemory.movedBy) return NO_OTHERS;
  const name = projectFolderName(project.root);
  const isOwn = (folder: string): boolean => paths.same(folder, project.root);
  const hasName = (folder: string): boolean => paths.isAbsolute(folder) && paths.same(projectFolderName(folder), name);
  const parent = paths.join(configDir, 'projects');
  const foreign = latestConversations(machine, paths.join(parent, name)).filter(
    ({ start = '' }) => hasName(start) && !isOwn(start),
  );
  if (foreign.length === 0 && projectFolderFinder(machine)(name).every(isOwn)) return NO_OTHERS;

  // Conversations in a subfolder are filed under a longer name.
  const conversations = listFolderSorted(machine, parent)
    .filter((item) => isNameWithin(machine, item.name, name))
    .flatMap((item) => latestConversations(machine, paths.join(parent, item.name)));
  const starts = new Set([
    ...conversations.flatMap(({ start }) => start ?? []),
    ...foldersInClaudeJson(machine, configDir),
  ]);
  const roots = [...starts]
    .filter((start) => paths.isAbsolute(start) && isNameWithin(machine, projectFolderName(start), name))
    .filter((start) => disk.stat(start).kind === 'folder')
    .map((start) => findProject(machine, start).root);
  const sharedWith = [...new Set(roots)]
    .filter((root) => hasName(root) && !isOwn(root))
    .filter((root) => paths.same(memoryDirOf(readSetup(machine, root)) ?? '', autoMemory.dir))
    .sort();
  const last = foreign.find(({ start = '' }) => projectFolderStatusOf(machine, start) === 'gone');
  if (last?.start === undefined) return { sharedWith, earlier: undefined };

  const { fit, namesOtherFiles } = pathsNamedIn(machine, project, { dir: autoMemory.dir, projects: [last.start] });
  const wasRenamed = fit || (haveSameLetters(machine, last.start, project.root) && !namesOtherFiles);
  const isUsedSince = roots.some(hasName);
  return { sharedWith, earlier: { folder: last.start, wasRenamed, until: isUsedSince ? last.time : undefined } };
}

/**
 * Finds what bears on the open project's memory elsewhere on the machine. It reads no topic of that project, and nothing
 * of an unrelated store that is in use. `subfolders` are the project's folders that may hold subagents' stores.
 */
export function findRelatedStores(
  setup: Setup,
  subfolders: readonly string[],
): OtherFolders & { readonly candidates: readonly AdoptionCandidate[] } {
  if (memoryDirOf(setup) === null) return { candidates: [], ...NO_OTHERS };
  const candidates = findAdoptionCandidates(setup, listUnusedStores(setup, subfolders));
  return { candidates: candidates.filter(({ certainty }) => certainty !== 'possible'), ...findOtherFolders(setup) };
}
