import { LAYER_NAMES } from '../../base/layers';
import { firstLines } from '../../base/text';
import { approximately, clipped, describeAge } from '../../base/words';
import { describeCut } from '../../loading/cut';
import { describeTrigger } from '../../loading/on-demand';
import { shownLayer, shownText } from '../../loading/shown-files';
import type { Link } from '../../markdown/links';
import { renderPage, type PageLink } from '../../markdown/render-page';
import type { Snapshot } from '../../model/snapshot';
import { topicStartCost } from '../../model/stores/cost';
import { linkResolver } from '../../model/stores/resolve-links';
import type { Store } from '../../model/stores/store';
import { problemOf } from '../../model/stores/topic';
import { excerpted, masked } from '../../secrets/secrets';
import { fileId, type Handles } from '../handles';
import { linkedId, type Drawing, type Subject } from './graph';

/** Of a longer text only the start is shown. */
const MAX_TEXT = 60_000;

/** A node as it is shown beside the graph. */
export interface Detail {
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

interface Content extends Partial<Pick<Detail, 'location' | 'description'>> {
  readonly facts?: readonly (string | undefined)[];
  readonly warnings?: readonly (string | undefined)[];
  readonly text?: string | undefined;
}

function contentOf({ setup, onDemand }: Snapshot, subject: Subject): Content {
  const { paths } = setup.machine;
  const tokens = `${approximately(subject.node.tokens)} tokens`;
  switch (subject.kind) {
    case 'topic': {
      const { store, topic, node } = subject;
      return {
        location: paths.slashed(paths.relative(store.dir, topic.path)),
        description: topic.description && excerpted(topic.description, 600),
        facts: [
          topic.modified === undefined ? undefined : describeAge(setup.machine.now() - topic.modified),
          `${tokens} when opened`,
          topicStartCost(store, topic) > 0 ? `${approximately(topicStartCost(store, topic))} at start` : undefined,
          node.standing === 'gathered' ? 'reached through a list' : undefined,
        ],
        warnings: [store.index && STANDING_WARNINGS[node.standing], problemOf(topic)],
        text: topic.content?.body,
      };
    }
    case 'index': {
      const { index, indexPath } = subject.store;
      return {
        location: setup.label(indexPath),
        facts: [index && describeCut(index.cut), tokens],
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
          LAYER_NAMES[shownLayer(setup, file)],
          `${tokens} ${trigger ? `when Claude reads ${describeTrigger(trigger, setup)}` : 'at start'}`,
        ],
        text: shownText(file),
      };
    }
    case 'dangling':
      return {
        warnings: [
          subject.prune
            ? `The index lists ${clipped(subject.missing, 200)}, which doesn't exist.`
            : `No topic answers to ${clipped(subject.missing, 200)}. Claude sometimes links to one that it has yet to write.`,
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
  { subjects }: Drawing,
  store: Store | undefined,
  from: string,
  handles: Handles,
) {
  const { machine, project } = setup;
  const { paths, disk } = machine;
  const top = project?.checkout ?? project?.cwd;
  const resolve = linkResolver(machine, paths.dirname(from), []);
  return (link: Link): PageLink | undefined => {
    const node = store && subjects.get(linkedId(store, link, from))?.node;
    if (node) return { id: node.id, dangles: node.standing === 'dangling' };
    if (top === undefined || link.kind === 'wiki') return undefined;
    const bare = { ...link, target: link.target.replace(LINE_SUFFIX, '') };
    const path = [resolve(bare, from), resolve(bare, paths.join(top, 'file'))].find(
      (one) => one !== undefined && paths.within(one, top) && disk.stat(one).kind === 'file',
    );
    return path === undefined ? undefined : { id: fileId(handles, path), dangles: false };
  };
}

/** What the pane beside the graph shows for a node. The files that its text links to are added to `handles`. */
export function detailOf(snapshot: Snapshot, drawing: Drawing, id: string, handles: Handles): Detail | undefined {
  const subject = drawing.subjects.get(id);
  if (!subject) return undefined;
  const { location, description, facts = [], warnings = [], text: whole = '' } = contentOf(snapshot, subject);
  const store = 'store' in subject ? subject.store : undefined;
  const text = masked(whole);
  const shown = firstLines(text, MAX_TEXT);
  return {
    id,
    title: subject.kind === 'topic' ? clipped(subject.topic.title, 300) : subject.node.label,
    location,
    description,
    facts: facts.filter((fact) => fact !== undefined),
    warnings: warnings.filter((warning) => warning !== undefined),
    html: renderPage(shown, linkTargetFinder(snapshot, drawing, store, subject.place?.path ?? '', handles)),
    isShortened: shown !== text,
    actions: (['open', 'promote', 'prune'] as const).filter((action) => subject[action === 'open' ? 'place' : action]),
  };
}
