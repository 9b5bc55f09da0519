// A prohibition that can't be cut out of a table, a tree or an imported file is quoted beside the link to it.
import { oneLine } from '../../edits/index-lines';
import { LIST_MARKER } from '../../markdown/outline';
import { findSecrets } from '../../secrets/secrets';

/** An import, a link or a comment, which would mean something else in another place. */
const LEADS_ELSEWHERE = /@|\]\(|<!--/;

/** The lines of a drawn tree or of a table. */
const DRAWING = /[|│├└─]/g;

const asQuote = (rule: string): string =>
  oneLine(rule.replace(LIST_MARKER, '').replace(DRAWING, ' ')).replace(/\.$/, '');

/** Whether some rules are few and short enough to stand beside a link. */
export const areQuotable = (rules: readonly string[]): boolean =>
  rules.length <= 3 &&
  rules.every((rule) => asQuote(rule).length <= 250 && !LEADS_ELSEWHERE.test(rule) && findSecrets(rule).length === 0);

/** The words that say when to read a file, followed by the rules that Claude must know without reading it. */
export const withQuotes = (when: string, rules: readonly string[]): string =>
  rules.length === 0 ? when : `${when}. It says: ${rules.map((rule) => `"${asQuote(rule)}"`).join(', ')}`;
