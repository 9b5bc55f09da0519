import { memo } from '../../base/memo';
import { estimateTokens } from '../../base/words';
import { findLinks, type Link } from '../../markdown/links';
import type { Topic } from '../../model/stores/store';

interface Facts {
  /** What opening it costs. */
  readonly tokens: number;
  /** With positions in its body. */
  readonly links: readonly Link[];
}

/** A topic's content is the same object until its file changes. */
const known = memo<Facts>();

/** What takes reading a topic's whole body. */
export function factsOf({ content }: Topic): Facts {
  if (!content) return { tokens: 0, links: [] };
  return known(content, [], () => ({ tokens: estimateTokens(content.text), links: findLinks(content.body) }));
}
