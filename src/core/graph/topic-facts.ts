import { findLinks, type Link } from '../markdown/links';
import { memo } from '../memo';
import type { Topic } from '../stores/store';
import { estimateTokens } from '../words';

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
