import type { Token } from 'marked';
import type { Span } from '../base/text';
import { claudeTokens, HTML_COMMENT, isComment, splitFrontmatter } from './loaded-text';

const MENTION = /(?:^|\s)@((?:[^\s\\]|\\ )+)/g;

/** The text after each `@` that Claude Code looks at, in the order in which it finds them. */
function* mentions(tokens: readonly Token[]): Generator<string> {
  for (const token of tokens) {
    // A list item's text token holds its raw source, which is why backticks protect nothing there.
    const text =
      token.type === 'text' ? String(token.text) : isComment(token) ? token.raw.replace(HTML_COMMENT, '') : '';
    for (const match of text.matchAll(MENTION)) yield match[1] ?? '';
    if ('tokens' in token && token.tokens) yield* mentions(token.tokens);
    if ('items' in token) yield* mentions(token.items as Token[]);
  }
}

function targetOf(mention: string): string | undefined {
  const path = mention
    .replace(/#.*/, '')
    .replaceAll('\\ ', ' ')
    .replace(/(\.md)[.,;:!?)\]}]+$/i, '$1');
  return /^(?:[\w.-]|\/.|~\/)/.test(path) ? path : undefined;
}

/** The paths that a file's body imports, as written, in load order. */
export function importTargets(body: string): string[] {
  if (!body.includes('@')) return [];
  return [...new Set([...mentions(claudeTokens(body))].flatMap((mention) => targetOf(mention) ?? []))];
}

/** Every `@` that imports, or would if its file existed, in order. */
function importsAt(body: string): { offset: number; target: string }[] {
  if (!body.includes('@')) return [];
  // Tokens carry no positions, so each candidate carries its own. The tag ends as it starts, with an `@`,
  // which leaves emphasis around it as it was.
  const tagged = body.replace(/(?<![\p{L}\p{N}])@/gu, (_, offset: number) => `@${offset}@`);
  const found = [...mentions(claudeTokens(tagged))].flatMap((mention) => {
    const [, offset, rest] = /^(\d+)@(.*)/.exec(mention) ?? [];
    const target = rest && targetOf(rest.replace(/@\d+@/g, '@'));
    return target ? [[Number(offset), target] as const] : [];
  });
  return [...new Map(found)].map(([offset, target]) => ({ offset, target })).sort((a, b) => a.offset - b.offset);
}

export const importOffsets = (body: string): number[] => importsAt(body).map(({ offset }) => offset);

/** The imports of a whole file, each from its `@` to the end of its path. */
export function importSpans(source: string): (Span & { readonly target: string })[] {
  const { body } = splitFrontmatter(source);
  return importsAt(body).map(({ offset, target }) => {
    const from = source.length - body.length + offset;
    return { target, from, to: from + 1 + target.replaceAll(' ', '\\ ').length };
  });
}
