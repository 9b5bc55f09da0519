// How findings show on the Memory view's rows.
import { joinWithDots } from '../../../core/base/words';
import { checkNamed } from '../../../core/checks/checks';
import { describeLastUse } from '../../../core/checks/claims/provenance';
import type { Finding } from '../../../core/checks/findings/finding';
import { maskSecrets } from '../../../core/secrets/secrets';
import type { Checker } from '../../services/checker';
import type { CoveredText, TreeRow } from '../row';

const MOST_IN_HOVER = 5;

/**
 * Findings are matched by their text, since lines can move before the checks have run again. A proposal is only an
 * agent's word, so it marks nothing.
 */
export const findingsOn = (findings: readonly Finding[], covers: readonly CoveredText[]): Finding[] =>
  covers.flatMap(({ path, text }) => {
    const own = findings.filter((finding) => finding.path === path && !finding.proposal);
    const shown = own.length > 0 && text !== undefined ? maskSecrets(text) : undefined;
    return own.filter((finding) => shown === undefined || (finding.text !== '' && shown.includes(finding.text)));
  });

/** The tree shows the cut and what is unlisted in its own way, and tidying is not worth a word on every row. */
const worstOf = (findings: readonly Finding[]): Finding | undefined =>
  findings.find(
    ({ check }) => checkNamed(check).group !== 'tidy' && check !== 'index-cut' && check !== 'index-dead-link',
  );

const wordFor = ({ check, severity }: Finding): string =>
  checkNamed(check).word + (severity === checkNamed(check).severity ? '' : '?');

/** Adds its findings to a row and its descendants. */
export function withFindings(row: TreeRow, checker: Checker, now: number): TreeRow {
  const { covers, children, hover } = row;
  const own = { ...row, children: children && (() => children().map((child) => withFindings(child, checker, now))) };
  if (!covers) return own;
  const worst = worstOf(findingsOn(checker.findings, covers));
  return {
    ...own,
    description: worst ? joinWithDots(wordFor(worst), row.description) : row.description,
    tone: worst && worst.severity !== 'hint' ? worst.severity : row.tone,
    hover() {
      const plain = hover?.() ?? { facts: [] };
      const { provenance } = checker.state;
      const use =
        row.prune?.kind === 'topic' &&
        provenance?.since !== undefined &&
        describeLastUse(provenance, row.prune.path, now);
      const evidence = findingsOn(checker.findings, covers).slice(0, MOST_IN_HOVER);
      return { ...plain, facts: [...plain.facts, ...evidence.map(({ message }) => message), use] };
    },
  };
}
