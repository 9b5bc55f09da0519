import { Lexer, Tokenizer, type Token, type TokensList } from 'marked';
import { countLineBreaks, withLf, withoutBom } from '../base/text';

/** What Claude Code gives the model of a file: its text without frontmatter and block comments. */
export interface LoadedText {
  readonly frontmatter: string | undefined;
  /** Not trimmed. */
  readonly text: string;
  /** Source lines that were dropped: `lines` of them, before line `at` of `text`. */
  readonly dropped: readonly { readonly at: number; readonly lines: number }[];
  /** Where in the source the comments stand that were removed. */
  readonly comments: readonly { readonly from: number; readonly to: number }[];
}

/** A `<!-- comment -->`, which may span several lines. */
export const HTML_COMMENT = /<!--[\s\S]*?-->/g;

/** A first line of three dashes. */
const FRONTMATTER_OPENER = /^---[^\S\n]*\n/;

/** Claude Code ends frontmatter at the next three dashes, wherever on a line they stand. */
export function splitFrontmatter(source: string): { frontmatter?: string; body: string; bodyLine: number } {
  const text = withoutBom(source);
  const opener = FRONTMATTER_OPENER.exec(text)?.[0];
  const close = opener ? text.indexOf('---', opener.length) : -1;
  if (!opener || close < 0) return { body: text, bodyLine: 0 };
  const body = text.slice(close + 3).trimStart();
  return {
    frontmatter: text.slice(opener.length, close),
    body,
    bodyLine: countLineBreaks(text.slice(0, text.length - body.length)),
  };
}

/** Emphasis takes quadratic time, so it isn't looked for in a paragraph longer than this. */
const MAX_EMPHASIS_LENGTH = 10_000;

/** An item or a quote takes quadratic time in its lines, so a longer list or quote is read as several. */
const MAX_BLOCK_LENGTH = 10_000;

/** The start of a text, if possible up to a line that isn't indented, where nothing nested is cut in two. */
function windowOf(source: string): string {
  const unindented = source.slice(MAX_BLOCK_LENGTH, 2 * MAX_BLOCK_LENGTH).search(/\n\S/);
  const end = unindented < 0 ? source.indexOf('\n', 2 * MAX_BLOCK_LENGTH) : MAX_BLOCK_LENGTH + unindented;
  return end < 0 ? source : source.slice(0, end + 1);
}

/**
 * A quote up to its twentieth line without a `>`. marked reads the quote again for each such line, so we end it there.
 */
const QUOTE_START = /^(?:(?: {0,3}>[^\n]*\n)*(?! {0,3}>)[^\n]*\n){20}/;

/** A bullet or a digit, after at most three spaces. */
const POSSIBLE_LIST_START = /^ {0,3}[-*+\d]/;

/** An `@` straight after a mark of emphasis. */
const EMPHASISED_AT_SIGN = /[*_]@/;

class BoundedTokenizer extends Tokenizer {
  /** Whether a limit may have changed how some text was read. */
  isPastLimit = false;

  override list(source: string): ReturnType<Tokenizer['list']> {
    if (!POSSIBLE_LIST_START.test(source)) return undefined;
    const start = windowOf(source);
    const token = super.list(start);
    const cutsItem = /[ \t]/.test(source.charAt(start.length));
    this.isPastLimit ||= cutsItem && token !== undefined && token.raw.length >= start.trimEnd().length;
    return token;
  }

  override blockquote(source: string): ReturnType<Tokenizer['blockquote']> {
    if (!/^ {0,3}>/.test(source)) return undefined;
    const window = windowOf(source);
    const start = QUOTE_START.exec(window)?.[0] ?? window;
    const token = super.blockquote(start);
    const goesOn = /\S/.test(source.charAt(start.length));
    this.isPastLimit ||= goesOn && token !== undefined && token.raw.length >= start.length - 1;
    return token;
  }

  override emStrong(source: string, paragraph: string, previous?: string): ReturnType<Tokenizer['emStrong']> {
    if (paragraph.length <= MAX_EMPHASIS_LENGTH) return super.emStrong(source, paragraph, previous);
    this.isPastLimit ||= EMPHASISED_AT_SIGN.test(source.slice(0, 4));
    return undefined;
  }
}

/** Each level of lists and quotes reads its text again. */
const MAX_NESTING = 20;

/** Links and code spans can take quadratic time, so the squared lengths of a file's paragraphs share a budget. */
const MAX_INLINE_WORK = 20_000 ** 2;

/** What is past a limit is plain text, whose imports are still found. */
class ImportLexer extends Lexer {
  private depth = 0;
  private work = 0;

  constructor(readonly bounded = new BoundedTokenizer()) {
    super({ gfm: false, tokenizer: bounded });
  }

  private asPlainText(source: string, tokens: Token[]): Token[] {
    this.bounded.isPastLimit ||= source.includes('@');
    tokens.push({ type: 'text', raw: source, text: source });
    return tokens;
  }

  override blockTokens(source: string, tokens?: Token[], isClipped?: boolean): Token[];
  override blockTokens(source: string, tokens?: TokensList, isClipped?: boolean): TokensList;
  override blockTokens(source: string, tokens: Token[] = [], isClipped?: boolean): Token[] {
    if (this.depth > MAX_NESTING) return this.asPlainText(source, tokens);
    this.depth++;
    super.blockTokens(source, tokens, isClipped);
    this.depth--;
    return tokens;
  }

  /** Inline tokens only matter for imports. */
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (!source.includes('@')) return tokens;
    if (this.work + source.length ** 2 > MAX_INLINE_WORK) return this.asPlainText(source, tokens);
    this.work += source.length ** 2;
    return super.inlineTokens(source, tokens);
  }
}

/**
 * What loads depends on how Claude Code tokenizes Markdown. marked 15.0.6 without GFM reproduces the recorded
 * oddities, which neither markdown-it nor a later marked does. Text that it fails on gives no tokens.
 */
export function lexLikeClaudeCode(text: string): Token[] {
  try {
    return new ImportLexer().lex(text);
  } catch {
    return [];
  }
}

/** Whether a limit or an error may have changed which imports are found in a file's body. */
export function isPastParsingLimit(body: string): boolean {
  if (!body.includes('@')) return false;
  try {
    const lexer = new ImportLexer();
    lexer.lex(body);
    return lexer.bounded.isPastLimit;
  } catch {
    return true;
  }
}

export const isCommentToken = (token: Token): boolean =>
  token.type === 'html' && token.raw.trimStart().startsWith('<!--') && token.raw.includes('-->');

/** Removes frontmatter and block comments as Claude Code does, and records where they stood. */
export function loadedText(source: string): LoadedText {
  const { frontmatter, body, bodyLine } = splitFrontmatter(source);
  const dropped = [{ at: 0, lines: bodyLine }];
  const tokens = body.includes('<!--') ? lexLikeClaudeCode(body) : [];
  // Line ends only become LF when a comment is removed, and they count towards the cut.
  if (!tokens.some(isCommentToken)) return { frontmatter, text: body, dropped, comments: [] };

  const plain = withLf(body);
  const spans: { from: number; to: number }[] = [];
  let text = '';
  let copied = 0;
  let cursor = 0;
  let line = 0;
  for (const token of tokens) {
    // A token's raw text can gain line breaks in the lexer, so find each by its first line.
    const first = token.raw.split('\n', 1)[0] ?? '';
    const start = Math.max(cursor, plain.indexOf(first, cursor));
    cursor = start + (plain.startsWith(token.raw, start) ? token.raw : first).length;
    if (!isCommentToken(token)) continue;
    for (const { index, 0: comment } of token.raw.matchAll(HTML_COMMENT)) {
      spans.push({ from: start + index, to: start + index + comment.length });
    }
    const rest = token.raw.replace(HTML_COMMENT, '');
    const kept = rest.trim() ? rest : '';
    line += countLineBreaks(plain.slice(copied, start));
    dropped.push({ at: line, lines: countLineBreaks(token.raw) - countLineBreaks(kept) });
    line += countLineBreaks(kept);
    text += plain.slice(copied, start) + kept;
    copied = cursor;
  }
  // The spans are in order, and each CRLF before one is a character more in the source.
  let inPlain = 0;
  let inBody = 0;
  const inSource = (offset: number): number => {
    for (; inPlain < offset; inPlain++) inBody += body.startsWith('\r\n', inBody) ? 2 : 1;
    return source.length - body.length + inBody;
  };
  const comments = spans.map(({ from, to }) => ({ from: inSource(from), to: inSource(to) }));
  return { frontmatter, text: text + plain.slice(copied), dropped, comments };
}

/** What loads of some whole blocks from the middle of a file. */
export const loadedTextOfBlocks = (blocks: string): string => loadedText(`\n${blocks}`).text.trim();

/** The line of the file that became `line` of the loaded text. */
export const toSourceLine = ({ dropped }: LoadedText, line: number): number =>
  dropped.reduce((sum, gap) => (gap.at <= line ? sum + gap.lines : sum), line);
