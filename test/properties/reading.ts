// Reads Markdown for the checker. It shares no code with the product's model, so that one mistake can't hide in both.
import MarkdownIt from 'markdown-it';
import { posix as path } from 'node:path';

const parser = new MarkdownIt({ html: true });

/** Generated text is followed by its unique words. */
export const uniqueWords = (text) => text.match(/w\d+w/g) ?? [];

const FRONTMATTER = /^---\n(?:.*\n)*?---(?:\n|$)/;
const ENDS_IN_COLON = /[:：]\**$/;
const LABEL = /^\*\*[^*]+:\*\*/;
const INTRODUCED = ['bullet_list', 'ordered_list', 'fence', 'table', 'blockquote'];

/** Tokens as a tree. */
function treeOf(tokens) {
  const stack = [{ type: 'root', children: [] }];
  for (const token of tokens) {
    if (token.nesting < 0) stack.pop();
    else {
      const node = { type: token.type.replace(/_open$/, ''), token, children: [] };
      stack.at(-1).children.push(node);
      if (token.nesting > 0) stack.push(node);
    }
  }
  return stack[0];
}

const inlinesOf = (node) => (node.type === 'inline' ? [node.token] : node.children.flatMap(inlinesOf));
const sourceOf = (node) =>
  inlinesOf(node)
    .map(({ content }) => content)
    .join(' | ');

/** What a reader sees of an inline token, and each link with the place where its text ends. */
function visible(inline) {
  const links = [];
  let [text, target] = ['', ''];
  for (const token of inline.children) {
    if (token.type === 'link_open') target = parser.normalizeLinkText(token.attrGet('href'));
    else if (token.type === 'link_close') links.push({ kind: 'link', target, at: text.length });
    else text += token.type.endsWith('break') ? '\n' : token.content;
  }
  return { text, links };
}

const WRITTEN_REFERENCE =
  /\[\[(?<wiki>[^\]|#]+)[^\]]*\]\]|(?<![^\s])@(?<import>\S+\.md)|(?<name>[\p{L}\p{N}_.~/-]+\.md)/gu;

/** The references of an inline token. Each belongs to the last statement that starts before its end. */
function referencesOf(inline, keysOf) {
  const { text, links } = visible(inline);
  const written = [...text.matchAll(WRITTEN_REFERENCE)].map((match) => {
    const [kind, target] = Object.entries(match.groups).find(([, value]) => value);
    return { kind, target, at: match.index };
  });
  const undefinedLinks = [...text.matchAll(/\]\[([^\]]+)\]/g)].map((match) => ({
    kind: 'link',
    target: `[${match[1]}]`,
    at: match.index,
  }));
  return [...links, ...written, ...undefinedLinks]
    .filter(({ target }) => !/^(?:[a-z]+:|#)/.test(target))
    .map(({ kind, target, at }) => ({ kind, target, owner: keysOf(text.slice(0, at)).at(-1) }));
}

/**
 * A file's statements, references and flaws. A statement has a `key`, a `kind`, the `lines` of its block and its
 * `parents`: the headings, items, lead-ins, labels and table heads above it, each as the keys of its own text.
 */
export function readMarkdown(source, keysOf = uniqueWords) {
  const text = source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const head = FRONTMATTER.exec(text)?.[0] ?? '';
  const body = head.replace(/.+/g, '') + text.slice(head.length);
  const statements = keysOf(head).map((key) => ({ key, kind: 'frontmatter', parents: [], lines: [0, 0] }));
  const [references, flaws] = [[], []];
  const textOf = (node) =>
    inlinesOf(node)
      .map((inline) => visible(inline).text)
      .join('\n');
  const parentOf = (kind, words) => ({ kind, keys: keysOf(words).length > 0 ? keysOf(words) : [words] });
  const add = (words, kind, parents, lines) =>
    statements.push(...keysOf(words).map((key) => ({ key, kind, parents, lines })));
  const flaw = (what, words) => flaws.push(`${what}: ${keysOf(words).at(-1) ?? words}`);

  function readParagraph(node, kind, parents, next) {
    const lines = textOf(node).split('\n');
    const sources = sourceOf(node).split('\n');
    for (const [at, line] of lines.entries()) {
      const label = LABEL.exec(sources[at] ?? '')?.[0];
      add(line, kind, label ? [...parents, { kind: 'label', keys: [label] }] : parents, node.token.map);
      if (label === sources[at] && at < lines.length - 1) flaw('dangling label', label);
    }
    if (!ENDS_IN_COLON.test(sourceOf(node))) return undefined;
    if (!INTRODUCED.includes(next?.type)) return void flaw('dangling lead-in', lines.at(-1));
    return parentOf('lead-in', keysOf(lines.at(-1)).at(-1) ?? lines.at(-1));
  }

  function readList(node, kind, parents) {
    const numbers = node.children.map(({ token }) => Number(token.info));
    const counts = numbers.every((number, at) => number === at + 1) || numbers.every((number) => number === 1);
    if (node.type === 'ordered_list' && !counts) flaws.push('broken numbering');
    for (const item of node.children) {
      if (item.children.length === 0) flaws.push('empty item');
      readBlocks(item.children, kind.startsWith('quote') ? 'quoted item' : 'item', parents, item);
    }
  }

  function readTable(node, parents) {
    const [head, ...rows] = node.children.flatMap(({ children }) => children);
    add(textOf(head), 'table head', parents, head.token.map);
    if (rows.length === 0) flaw('table without rows', textOf(head));
    for (const row of rows) add(textOf(row), 'row', [...parents, parentOf('table head', textOf(head))], row.token.map);
  }

  function readBlocks(nodes, kind, outer, item = undefined) {
    let [headings, leadIn, own] = [[], undefined, []];
    for (const [at, node] of nodes.entries()) {
      const [{ type, token }, next] = [node, nodes[at + 1]];
      if (type === 'heading') headings = headings.filter(({ tag }) => tag < token.tag);
      const isIntroduced = leadIn && INTRODUCED.includes(type);
      const parents = [...outer, ...own, ...headings, ...(isIntroduced ? [leadIn] : [])];
      // Lists with different markers read as one.
      if (!(type.endsWith('_list') && next?.type.endsWith('_list'))) leadIn = undefined;

      if (type === 'heading') {
        add(textOf(node), 'heading', parents, token.map);
        headings.push({ ...parentOf('heading', textOf(node)), tag: token.tag });
        const isEmpty = !next || (next.type === 'heading' && next.token.tag <= token.tag);
        if (isEmpty && !(at === 0 && token.tag === 'h1')) flaw('empty heading', textOf(node));
      } else if (type === 'paragraph') {
        leadIn = readParagraph(node, kind, parents, next);
        if (item && at === 0) [own, leadIn] = [[leadIn ?? parentOf('item', textOf(node))], undefined];
      } else if (type.endsWith('_list')) readList(node, kind, parents);
      else if (type === 'table') readTable(node, parents);
      else if (type === 'blockquote') {
        if (node.children.length === 0) flaws.push('empty quote');
        readBlocks(node.children, 'quote', parents);
      } else add(token.content, type, parents, token.map);
    }
  }

  const tree = treeOf(parser.parse(body, {}));
  readBlocks(tree.children, 'paragraph', []);
  references.push(...inlinesOf(tree).flatMap((inline) => referencesOf(inline, keysOf)));
  return { statements, references, flaws, name: /^name: *["']?(.*?)["']?$/m.exec(head)?.[1] };
}

/** The nearest folder above a file that has an index. */
export function storeOf(pages, file) {
  for (let folder = path.dirname(file); folder !== '/'; folder = path.dirname(folder)) {
    if (pages.has(`${folder}/MEMORY.md`) || folder.endsWith('/memory')) return folder;
  }
  return undefined;
}

/** The file that a reference in `file` leads to, if there is one. */
export function resolve({ pages, home, root }, file, { kind, target }) {
  const store = storeOf(pages, file);
  if (kind === 'wiki') {
    const topics = [...pages.keys()].filter((other) => store && other.startsWith(`${store}/`));
    const wanted = target.replace(/\.md$/, '');
    return (
      topics.find((other) => other === `${store}/${wanted}.md`) ??
      topics.find((other) => path.basename(other, '.md') === wanted) ??
      topics.find((other) => pages.get(other).name === wanted)
    );
  }
  const written = target.replace(/#.*/, '').replace(/^~\//, `${home}/`);
  const isRun = /\/\.claude\/(?:skills|commands|agents)\//.test(file);
  const folders = {
    link: [path.dirname(file)],
    import: [isRun ? root : path.dirname(file)],
    name: [path.dirname(file), store ?? root, root],
  };
  return folders[kind].map((folder) => path.resolve(folder, written)).find((other) => pages.has(other));
}
