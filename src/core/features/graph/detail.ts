import { LAYER_NAMES } from '../../base/layers';
import { truncateToWholeLines } from '../../base/text';
import { describeAge, formatTokenEstimate, truncateToLine } from '../../base/words';
import { describeIndexUsage } from '../../loading/cut';
import { describeTrigger } from '../../loading/on-demand';
import { displayLayerOf, displayMarkdownOf } from '../../loading/shown-files';
import type { Link } from '../../markdown/links';
import { renderHtmlWithLinks, type RenderedLinkTarget } from '../../markdown/render-page';
import type { Snapshot } from '../../model/snapshot';
import { topicStartupTokens } from '../../model/stores/cost';
import { linkResolver } from '../../model/stores/resolve-links';
import type { Store } from '../../model/stores/store';
import { topicFileProblem } from '../../model/stores/topic';
import { maskedExcerpt, maskSecrets } from '../../secrets/secrets';
import { registerFileId, type PanelTargetsById } from '../panel-targets';
import { linkTargetNodeId, type GraphNodeSource, type GraphWithSources } from './graph';

/** Of a longer text only the start is shown. */
const MAX_TEXT = 60_000;

/** A node as it is shown beside the graph. */
export interface GraphNodeDetails {
  readonly id: string;
  readonly title: string;
  readonly location: string | undefined;
  readonly description: string | undefined;
  readonly facts: readonly string[];
  /** Sentences on what is amiss. */
  readonly warnings: readonly string[];
  /** Has no raw markup and no images. A link leads to the web, or has the id of a node or a file as `data-id`. */
  readonly html: string;
  readonly isShortened: boolean;
  readonly actions: readonly ('open' | 'promote' | 'prune' | 'verify')[];
  readonly findings?: readonly { readonly message: string; readonly isHint: boolean }[];
  /** A sentence on when Claude last used it. */
  readonly use?: string | undefined;
}

const STANDING_WARNINGS: Readonly<Record<string, string>> = {
  cut: "Its index line lies past the cut, so Claude isn't told of it.",
  unlisted: "The index doesn't link to it, so Claude isn't told of it.",
};

interface Content extends Partial<Pick<GraphNodeDetails, 'location' | 'description'>> {
  readonly facts?: readonly (string | undefined)[];
  readonly warnings?: readonly (string | undefined)[];
  readonly text?: string | undefined;
}

function contentOf({ setup, onDemand }: Snapshot, subject: GraphNodeSource): Content {
  const { paths } = setup.machine;
  const tokens = `${formatTokenEstimate(subject.node.tokens)} tokens`;
  switch (subject.kind) {
    case 'topic': {
      const { store, topic, node } = subject;
      return {
        location: paths.slashed(paths.relative(store.dir, topic.path)),
        description: topic.description && maskedExcerpt(topic.description, 600),
        facts: [
          topic.modified === undefined ? undefined : describeAge(setup.machine.now() - topic.modified),
          `${tokens} when opened`,
          topicStartupTokens(store, topic) > 0
            ? `${formatTokenEstimate(topicStartupTokens(store, topic))} at start`
            : undefined,
          node.standing === 'gathered' ? 'reached through a list' : undefined,
        ],
        warnings: [store.index && STANDING_WARNINGS[node.standing], topicFileProblem(topic)],
        text: topic.content?.body,
      };
    }
    case 'index': {
      const { index, indexPath } = subject.store;
      return {
        location: setup.label(indexPath),
        facts: [index && describeIndexUsage(index.cut), tokens],
        warnings: [index?.cut.line === undefined ? undefined : 'It is too long. This is the part that Claude gets.'],
        text: index?.cut.text,
      };
    }
    case 'file': {
      const { file, place } = subject;
      const trigger = onDemand.find((one) => one.file === file)?.trigger;
      return {
        location: place && setup.label(place.path),
        facts: [
          LAYER_NAMES[displayLayerOf(setup, file)],
          `${tokens} ${trigger ? `when Claude reads ${describeTrigger(trigger, setup)}` : 'at start'}`,
        ],
        text: displayMarkdownOf(file),
      };
    }
    case 'dangling':
      return {
        warnings: [
          subject.prune
            ? `The index lists ${truncateToLine(subject.missing, 200)}, which doesn't exist.`
            : `No topic answers to ${truncateToLine(subject.missing, 200)}. Claude sometimes links to one that it has yet to write.`,
        ],
      };
  }
}

/** The line or the range after a path, as in `app.ts:12` or `app.ts:12-20`. */
const LINE_SUFFIX = /:\d[\d:-]*$/;

/**
 * Gives a function that finds where a link in the file `from` leads: to a node, or else to a file of the project.
 * Memories often name such files from the project's top folder.
 */
function linkTargetFinder(
  { setup }: Snapshot,
  { subjects }: GraphWithSources,
  store: Store | undefined,
  from: string,
  handles: PanelTargetsById,
) {
  const { machine, project } = setup;
  const { paths, disk } = machine;
  const top = project?.checkout ?? project?.cwd;
  const resolve = linkResolver(machine, paths.dirname(from), []);
  return (link: Link): RenderedLinkTarget | undefined => {
    const node = store && subjects.get(linkTargetNodeId(store, link, from))?.node;
    if (node) return { id: node.id, dangles: node.standing === 'dangling' };
    if (top === undefined || link.kind === 'wiki') return undefined;
    const bare = { ...link, target: link.target.replace(LINE_SUFFIX, '') };
    const path = [resolve(bare, from), resolve(bare, paths.join(top, 'file'))].find(
      (one) => one !== undefined && paths.within(one, top) && disk.stat(one).kind === 'file',
    );
    return path === undefined ? undefined : { id: registerFileId(handles, path), dangles: false };
  };
}

/** What the pane beside the graph shows for a node. The files that its text links to are added to `handles`. */
export function graphNodeDetails(
  snapshot: Snapshot,
  drawing: GraphWithSources,
  id: string,
  handles: PanelTargetsById,
): GraphNodeDetails | undefined {
  const subject = drawing.subjects.get(id);
  if (!subject) return undefined;
  const { location, description, facts = [], warnings = [], text: whole = '' } = contentOf(snapshot, subject);
  const store = 'store' in subject ? subject.store : undefined;
  const text = maskSecrets(whole);
  const shown = truncateToWholeLines(text, MAX_TEXT);
  return {
    id,
    title: subject.kind === 'topic' ? truncateToLine(subject.topic.title, 300) : subject.node.label,
    location,
    description,
    facts: facts.filter((fact) => fact !== undefined),
    warnings: warnings.filter((warning) => warning !== undefined),
    html: renderHtmlWithLinks(shown, linkTargetFinder(snapshot, drawing, store, subject.place?.path ?? '', handles)),
    isShortened: shown !== text,
    actions: (['open', 'promote', 'prune'] as const).filter((action) => subject[action === 'open' ? 'place' : action]),
  };
}
