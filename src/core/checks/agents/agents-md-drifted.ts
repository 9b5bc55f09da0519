import { positionAt } from '../../base/text';
import { statementsToShare } from '../../edits/agents/own-lines';
import { exampleOf } from '../../edits/comparing/quote';
import type { Setup } from '../../loading/setup';
import { defineCheck } from '../shared/check';
import type { CheckReport } from '../shared/report';
import { driftedPairsOf, type CopiedPair } from './copies';
import { describeDrift } from './drift-message';
import { oneSourceFixes } from './own-files';

function reportOn(setup: Setup, pair: CopiedPair): CheckReport {
  const { claude, agents, onlyClaude, onlyAgents, comparison } = pair;
  const { ours, theirs } = comparison;
  const names = [setup.label(claude), setup.label(agents)] as const;
  const other = { path: agents, line: positionAt(theirs.source, exampleOf(theirs, onlyAgents)?.from ?? 0)[0] };
  const canShare = statementsToShare(comparison).length > 0;
  // The gate takes a finding without a line for the same in every commit, whatever it is about.
  const example = exampleOf(ours, onlyClaude) ?? ours.statements[0];
  return {
    path: claude,
    source: ours.source,
    span: example && { from: example.from, to: example.to },
    subject: `${names[0]} has drifted from AGENTS.md`,
    message: describeDrift(names, pair),
    // It stays one finding however the differences grow.
    identity: '',
    about: pair.missed,
    isHint: pair.isExtract || pair.isReworded,
    other,
    fixes: [
      ...oneSourceFixes(setup, 'Import AGENTS.md, and remove from CLAUDE.md what both files say', {
        claude,
        agents,
        shares: false,
      }),
      ...(canShare
        ? oneSourceFixes(setup, "Move all but Claude's own lines to AGENTS.md, and import it", {
            claude,
            agents,
            shares: true,
          })
        : []),
      { title: 'Compare', action: { kind: 'compare', other } },
    ],
  };
}

export const agentsMdDrifted = defineCheck({
  name: 'agents-md-drifted',
  help: 'A CLAUDE.md and an AGENTS.md that began as copies and have drifted',
  severity: 'warning',
  group: 'fix',
  word: 'drifted',
  run: ({ snapshot }) => driftedPairsOf(snapshot).map((pair) => reportOn(snapshot.setup, pair)),
});
