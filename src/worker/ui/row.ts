import type { FileLine } from '../../core/base/text';
import type { DoubtfulTopic } from '../../core/checks/doubt/doubtful-topics';
import type { Decision } from '../../core/checks/findings/decisions';
import type { Finding } from '../../core/checks/findings/finding';
import type { PromotableTopic } from '../../core/checks/promotable/promotable';
import type { SectionChoice } from '../../core/edits/choose-section';
import type { DestinationChoice } from '../../core/edits/destinations';
import type { EntryRef } from '../../core/edits/entry-ref';
import type { IndexDropTarget } from '../../core/edits/move/reorder';
import type { UnseenFileChange } from '../../core/features/history/changes';
import type { HoverPreview } from '../../core/features/language/targets';
import type { PanelTarget } from '../../core/features/panel-targets';
import type { CrossProjectFact } from '../../core/features/projects/cross-project-facts';
import type { Block } from '../../core/markdown/blocks';
import type { StoreOverview } from '../../core/model/stores/known-store';
import type { RowAppearance } from '../../protocol/views';

/** One row of a view. A click opens its `place`. Its hover and its children are worked out when they are needed. */
export interface TreeRow extends PanelTarget {
  /** Tells it from its siblings, and stays the same while the disk changes around it. */
  readonly key: string;
  readonly label: string;
  readonly description?: string | undefined;
  /** A codicon's name. */
  readonly icon?: string;
  readonly tone?: RowAppearance['tone'];
  readonly hover?: () => HoverPreview;
  /** Missing for a row that has none. */
  readonly children?: (() => TreeRow[]) | undefined;
  readonly expanded?: boolean;

  // Like `prune` and `promote`, each of these gives the row an action.
  /** The folder of the store that the row stands for. */
  readonly store?: string | undefined;
  readonly create?: 'project' | 'local' | 'global' | undefined;
  readonly indexPlace?: FileLine | undefined;
  /** The real path of a store that waits for consent. */
  readonly consent?: string | undefined;
  /** The text that it stands for. */
  readonly covers?: readonly CoveredText[] | undefined;
  readonly finding?: Finding;
  /** Several findings with one cause. */
  readonly decision?: Decision;
  /** The proposals that it stands for. They are not its `finding`, since nothing but Accept and Reject acts on them. */
  readonly proposed?: readonly Finding[];
  readonly doubtful?: DoubtfulTopic;
  readonly promotable?: PromotableTopic;
  readonly drop?: DropTarget | undefined;
  /** Why nothing can be dropped on it or on the rows below it. */
  readonly dropRefusal?: string | undefined;
  readonly known?: readonly StoreOverview[];
  /** Files of the archive. */
  readonly archived?: readonly string[];
  readonly lesson?: CrossProjectFact;
  readonly changed?: readonly UnseenFileChange[];
  /** Runs before any action on the row. */
  readonly prepare?: () => void;
  /** What a click does, where that isn't opening `place`. */
  readonly click?: RowAppearance['click'];
  /** Further words for menus to go by, such as `topic` or `movable`. The function that makes the row sets them. */
  readonly traits?: readonly string[];
}

/** A whole file, or with `text` the lines from `line` on. */
export interface CoveredText {
  readonly path: string;
  readonly line?: number;
  readonly text?: string;
}

/** What it means to drop entries on a row. */
export type DropTarget =
  | { readonly kind: 'store'; readonly storeDir: string; readonly place?: IndexDropTarget }
  | {
      readonly kind: 'instructions';
      readonly to: DestinationChoice;
      readonly section?: SectionChoice | undefined;
      /** The instruction whose place is taken by others of the same file. */
      readonly onto?: EntryRef | undefined;
    };

/** The fields that give a row an action. */
const ACTIONS = [
  'prune',
  'promote',
  'create',
  'indexPlace',
  'consent',
  'store',
  'covers',
  'finding',
  'proposed',
  'doubtful',
  'archived',
  'lesson',
  'changed',
] as const;

/** What the menus of package.json go by, as `viewItem`. */
export const contextValueOf = (row: TreeRow): string =>
  [...ACTIONS.filter((action) => row[action]), ...(row.traits ?? [])].join(' ');

export const hasMenuTrait =
  (trait: string) =>
  (row: TreeRow): boolean =>
    row.traits?.includes(trait) === true;

/** The names of the traits that hold. */
export const menuTraitsOf = (traits: Readonly<Record<string, unknown>>): string[] =>
  Object.keys(traits).filter((name) => traits[name]);

/** How the user has filtered and sorted the Memory view. */
export interface FilterAndSort {
  /** Show only topics of these types, where `''` is a topic without one. Empty for no filter. */
  readonly types: readonly string[];
  readonly sort: 'order' | 'age' | 'cost';
}

export const childrenIfAny = <T>(items: readonly T[], rows: (items: readonly T[]) => TreeRow[]): TreeRow['children'] =>
  items.length > 0 ? () => rows(items) : undefined;

/** The icon and the colour of a row that something is wrong with. */
export const WARNING_STYLE = { icon: 'warning', tone: 'warning' } as const;

export const BLOCK_ICONS: Readonly<Record<Block['kind'], string>> = {
  section: 'list-tree',
  item: 'note',
  paragraph: 'note',
  table: 'table',
  row: 'note',
  code: 'code',
  quote: 'quote',
  html: 'code',
  comment: 'comment',
  divider: 'dash',
};
