import { readSetup, type Setup } from '../../loading/setup';
import { proposalFile, readProposals } from '../../model/proposals';
import type { StoreOverview } from '../../model/stores/known-store';
import { proposalSearchItem, searchSourceOf, type SearchItem } from './items';

/** The items for the waiting proposals of the open project, and of the other projects in `catalog`. */
export function waitingProposalItems(setup: Setup, catalog: readonly StoreOverview[]): SearchItem[] {
  const { machine } = setup;
  const { paths } = machine;
  const folders = catalog.flatMap(({ kind, standing, projects }) =>
    kind === 'project' && standing === 'present' ? projects : [],
  );
  const setups = [...folders.map((folder) => readSetup(machine, folder)), setup];
  const byRoot = new Map(setups.map((one) => [one.project?.root ?? '', one]));
  return [...byRoot].flatMap(([root, one]) => {
    const source = searchSourceOf(paths.basename(root), [paths.slashed(root)], one === setup);
    return readProposals(one, 'waiting').map((proposal) =>
      proposalSearchItem(paths, proposalFile(one, 'waiting', proposal.id), proposal, source),
    );
  });
}
