// The comments with which a team silences a finding, such as `<!-- memory-lens-ignore stale-path: made in CI -->`.

/** The word that starts such a comment. A text without it has none. */
export const SILENCING_WORD = 'memory-lens-ignore';

/** One such comment. The group holds the names of checks, and perhaps a colon and a reason. */
export const SILENCING_COMMENT = /<!--\s{0,20}memory-lens-ignore(?=[\s:]|-->)((?:(?!<!--)[\s\S]){0,2000}?)-->/g;

export const silencingComment = (checks: readonly string[]): string => `<!-- ${SILENCING_WORD} ${checks.join(' ')} -->`;

/** A text with spaces in place of those comments, so that every offset and line stays the same. */
export const withSilencingBlanked = (text: string): string =>
  text.includes(SILENCING_WORD) ? text.replace(SILENCING_COMMENT, (comment) => comment.replace(/[^\r\n]/g, ' ')) : text;
