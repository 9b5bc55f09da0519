// A machine that has one commit checked out, and no home folder, environment or clock.
import type { Machine } from '../../core/base/machine';
import { runnerOf } from '../../core/checks/claims/evidence';
import type { BlobReader } from '../git/blobs';
import type { Tree } from '../git/tree';
import { createCommitDisk } from './commit-disk';

/** Where the commit is on that machine. It is the same for every clone, so that no result depends on a clone's place. */
export const commitFolderOn = ({ paths }: Machine): string => paths.resolve('/memory-lens/repository');

/** The files that every run of the checks reads. */
const ALWAYS_READ = /(?:^|\/)(?:\.claude\/.*\.(?:md|json)|(?:CLAUDE|AGENTS)[\w.]*\.md|\.gitignore)$/;

/** It shares the cache of `real`, so that a file that two commits have is parsed once. */
export function createCommitMachine(real: Machine, tree: Tree, blobs: BlobReader): Machine {
  const { paths, cache } = real;
  const top = commitFolderOn(real);
  const elsewhere = (name: string): string => paths.join(top, '..', name);
  const disk = createCommitDisk(paths, top, tree, blobs);
  const names = [...tree].flatMap(([name, { kind }]) => {
    return kind === 'link' || ALWAYS_READ.test(name) || runnerOf(name) ? name : [];
  });
  disk.readAhead?.(names.map((name) => paths.join(top, name)));
  return {
    disk,
    paths,
    cache,
    shares: { allow: () => undefined, allowLinksIn: () => undefined },
    home: elsewhere('home'),
    managedDir: elsewhere('managed'),
    stateDir: elsewhere('state'),
    env: {},
    isTracked: (path) => tree.has(paths.slashed(paths.relative(top, path))),
    findCommit: () => undefined,
    now: () => 0,
  };
}
