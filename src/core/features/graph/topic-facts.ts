import { cached } from '../../base/cache';
import { estimateTokens } from '../../base/words';
import { findLinks, type Link } from '../../markdown/links';
import type { Topic } from '../../model/stores/store';

interface Facts {
  /** What opening it costs. */
  readonly tokens: number;
  /** With positions in its body. */
  readonly links: readonly Link[];
}

const factsOfContent = cached(({ text, body }: NonNullable<Topic['content']>): Facts => ({
  tokens: estimateTokens(text),
  links: findLinks(body),
}));

/** The facts for which a topic's whole body has to be read. They are kept until its file changes. */
export function topicTokensAndLinks({ content }: Topic): Facts {
  if (!content) return { tokens: 0, links: [] };
  return factsOfContent(content);
}
