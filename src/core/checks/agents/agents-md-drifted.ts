import { positionAt } from '../../base/text';
import { count } from '../../base/words';
import { statementsToShare } from '../../edits/agents/own-lines';
import { exampleOf, quoteOf } from '../../edits/agents/quote';
import type { Setup } from '../../loading/setup';
import type { Statement, StatementTree } from '../../model/statements';
import { defineCheck } from '../shared/check';
import { withOneFullStop, type CheckReport } from '../shared/report';
import { driftedPairsOf, type CopiedPair } from './copies';
import { oneSourceFixes } from './own-files';

/** A sentence on what only one of the files has. */
function describeOwn([name, other]: readonly [string, string], tree: StatementTree, own: readonly Statement[]): string {
  const example = exampleOf(tree, own);
  if (!example) return `${name} has no statement that ${other} lacks.`;
  const lead = own.length > 1 ? ', such as' : ':';
  const amount = count(own.length, 'statement');
  return withOneFullStop(`${name} has ${amount} that ${other} lacks${lead} "${quoteOf(tree, example)}".`);
}

function reportOn(setup: Setup, pair: CopiedPair): CheckReport {
  const { claude, agents, onlyClaude, onlyAgents, comparison } = pair;
  const { ours, theirs } = comparison;
  const names = [setup.label(claude), setup.label(agents)] as const;
  const other = { path: agents, line: positionAt(theirs.source, exampleOf(theirs, onlyAgents)?.from ?? 0)[0] };
  const canShare = statementsToShare(comparison).length > 0;
  const example = exampleOf(ours, onlyClaude);
  return {
    path: claude,
    source: ours.source,
    span: example && { from: example.from, to: example.to },
    subject: `${names[0]} has drifted from AGENTS.md`,
    message: [
      'They began as copies and have drifted.',
      describeOwn(names, ours, onlyClaude),
      describeOwn([names[1], names[0]], theirs, onlyAgents),
    ].join(' '),
    // It stays one finding however the differences grow.
    identity: '',
    isHint: pair.isExtract,
    other,
    fixes: [
      ...oneSourceFixes(setup, 'Import AGENTS.md, and keep only the rest in CLAUDE.md', {
        claude,
        agents,
        shares: false,
      }),
      ...(canShare
        ? oneSourceFixes(setup, "Import AGENTS.md, and move all but Claude's own lines there", {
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
