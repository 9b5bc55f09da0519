import { findLinks, type Link } from '../markdown/links';
import type { Topic } from '../stores/store';
import { estimateTokens } from '../words';

interface Facts {
  /** What opening it costs. */
  readonly tokens: number;
  /** With positions in its body. */
  readonly links: readonly Link[];
}

/** A topic's content is the same object until its file changes. */
const known = new WeakMap<object, Facts>();

/** What takes reading a topic's whole body. */
export function factsOf({ content }: Topic): Facts {
  if (!content) return { tokens: 0, links: [] };
  const facts = known.get(content) ?? { tokens: estimateTokens(content.text), links: findLinks(content.body) };
  known.set(content, facts);
  return facts;
}
