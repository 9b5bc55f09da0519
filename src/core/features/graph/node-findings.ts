// What the checks and the transcripts add to a graph.
import { checkNamed } from '../../checks/checks';
import { describeLastUse, type Provenance } from '../../checks/claims/provenance';
import type { Finding } from '../../checks/findings/finding';
import type { GraphNodeDetails } from './detail';
import type { Graph, GraphNodeSource, GraphWithSources } from './graph';

const MOST_SHOWN = 5;

const fileOf = (subject: GraphNodeSource | undefined): string | undefined =>
  subject?.kind === 'dangling' ? undefined : subject?.place?.path;

export function withFlaggedNodes({ graph, subjects }: GraphWithSources, findings: readonly Finding[]): Graph {
  const paths = new Set<string | undefined>(
    findings.filter(({ check, proposal }) => checkNamed(check).group !== 'tidy' && !proposal).map(({ path }) => path),
  );
  return {
    ...graph,
    nodes: graph.nodes.map((node) => (paths.has(fileOf(subjects.get(node.id))) ? { ...node, isFlagged: true } : node)),
  };
}

export function detailsWithFindings(
  detail: GraphNodeDetails,
  { subjects }: GraphWithSources,
  findings: readonly Finding[],
  provenance: Provenance | undefined,
  now: number,
): GraphNodeDetails {
  const subject = subjects.get(detail.id);
  const path = fileOf(subject);
  const own = findings.filter((finding) => finding.path === path && !finding.proposal);
  const isSaid = (warning: string): boolean =>
    warning.includes('frontmatter') && own.some(({ check }) => check === 'bad-frontmatter');
  return {
    ...detail,
    warnings: detail.warnings.filter((warning) => !isSaid(warning)),
    findings: own.slice(0, MOST_SHOWN).map(({ message, severity }) => ({ message, isHint: severity === 'hint' })),
    use:
      subject?.kind === 'topic' && provenance?.since !== undefined
        ? describeLastUse(provenance, subject.topic.path, now)
        : undefined,
    actions: path === undefined ? detail.actions : [...detail.actions, 'verify'],
  };
}
