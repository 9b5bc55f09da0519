// Runs checks, and turns their reports into findings that are safe to show.
import { cached } from '../../base/cache';
import { createIdDeduplicator, stableId } from '../../base/ids';
import { countLineBreaks, withLf, type FileLine } from '../../base/text';
import { wholeLinesAround } from '../../edits/excerpt';
import { markdownToPlainText } from '../../markdown/render';
import { maskedExcerpt, maskSecrets, maskSecretsDeep } from '../../secrets/secrets';
import { checkNamed, type CheckName } from '../checks';
import { CHECK_GROUPS, SEVERITIES, type Check, type CheckInput, type Severity } from '../shared/check';
import { firstReportsOfEachFile } from '../shared/for-each-file';
import type { CheckReport, Fix } from '../shared/report';
import { withoutSilenced } from './silenced';

/** One problem, as plain data. Secrets are masked in all of it but the fixes' actions. */
export interface Finding
  extends FileLine, Pick<CheckReport, 'subject' | 'message' | 'fixes' | 'other' | 'cause' | 'proposal' | 'versions'> {
  /** Stays the same while the problem does, so that a kept finding can be known by it. */
  readonly id: string;
  readonly check: CheckName;
  readonly severity: Severity;
  /** The last line that it covers. */
  readonly endLine: number;
  readonly column: number;
  readonly endColumn: number;
  /** Its first line, or nothing where it concerns the whole file. */
  readonly text: string;
  /** Hashes of what its report is `about`. */
  readonly about: readonly string[];
  readonly isCertain: boolean;
  /** How many fewer tokens load at start after its first fix. */
  readonly saves: number;
  /** Whether the user has chosen to keep things as they are. */
  readonly isKept: boolean;
}

/** Only this much of a finding's text is masked, which is ten times what is shown, so that no secret is cut in two. */
const MOST_MASKED = 20_000;
const MOST_SHOWN = 2000;

const firstLine = (text: string): string => text.split(/\r|\n/, 1)[0] ?? '';

const savingOf = ({ saves, removes }: Fix): number => saves ?? (removes?.atStart ? removes.tokens : 0);

function buildFinding(report: CheckReport, check: Check<CheckName>): Omit<Finding, 'isKept'> {
  const { path, source, span, subject, message, fixes, other, cause, isHint, isCertain = false } = report;
  const lines = wholeLinesAround(source, span ?? { from: 0, to: 0 });
  const text = span ? source.slice(lines.from, lines.to) : '';
  const column = span ? span.from - lines.from : 0;
  const width = firstLine(source.slice(lines.from, lines.to)).length;
  const maskedLine = firstLine(maskSecrets(text.slice(0, MOST_MASKED)));
  return {
    id: report.id ?? stableId(check.name, path, withLf(subject), withLf(report.identity ?? text)),
    check: check.name,
    path,
    other,
    cause: cause && { ...cause, subject: maskedExcerpt(cause.subject, 100) },
    ...(report.proposal && { proposal: maskSecretsDeep(report.proposal) }),
    ...(report.versions && { versions: maskSecretsDeep(report.versions) }),
    column,
    about: [...new Set(report.about ?? [subject])].map((one) => stableId(withLf(one))),
    isCertain,
    saves: fixes[0] ? savingOf(fixes[0]) : 0,
    severity: isHint ? 'hint' : check.severity,
    line: countLineBreaks(source.slice(0, lines.from)),
    endLine: countLineBreaks(source.slice(0, lines.to)),
    endColumn: span && span.to > span.from ? Math.min(width, span.to - lines.from) : width,
    text: maskedLine.slice(0, MOST_SHOWN).trim(),
    subject: check.hasProseSubject ? markdownToPlainText(subject, 80) : maskedExcerpt(subject, 80),
    message: maskedExcerpt(message, 600),
    fixes: fixes.map((fix) => ({ ...fix, title: maskedExcerpt(fix.title, 100) })),
  };
}

const findingOf = cached(buildFinding);

/**
 * An import of a file that git has moved or deleted is found twice. The stale path stays, since it names the commit.
 */
function withoutStaleImports(findings: readonly Finding[]): Finding[] {
  const placeOf = ({ path, line, column }: Finding): string => `${path} ${line} ${column}`;
  const stale = new Set(findings.filter(({ check }) => check === 'stale-path').map(placeOf));
  return findings.filter((finding) => finding.check !== 'import-not-loaded' || !stale.has(placeOf(finding)));
}

/** So is an index's link to a committed topic that was deleted. The dead link stays, since it prunes the whole line. */
function withoutStaleLinks(findings: readonly Finding[]): Finding[] {
  const lineOf = ({ path, line }: Finding): string => `${path} ${line}`;
  const dead = new Map(findings.filter(({ check }) => check === 'index-dead-link').map((one) => [lineOf(one), one]));
  return findings.filter((finding) => {
    const link = finding.check === 'stale-path' && !finding.fixes[0]?.isMechanical && dead.get(lineOf(finding));
    return !link || finding.column < link.column || finding.column >= link.endColumn;
  });
}

/** Two versions of a text are alike, or contradict each other. The sync's finding stays, since it says why both are there. */
function withoutVersionPairs(findings: readonly Finding[]): readonly Finding[] {
  const conflicts = findings.filter(({ versions }) => versions);
  const isInside = ({ path, line, endLine }: Finding, place: FileLine | undefined): boolean =>
    place?.path === path && line <= place.line && place.line <= endLine;
  const isOfVersions = (pair: Finding): boolean =>
    conflicts.some((conflict) => isInside(conflict, pair) && isInside(conflict, pair.other));
  return findings.filter((one) => (one.check !== 'duplicate' && one.check !== 'conflict') || !isOfVersions(one));
}

/** A file with a secret is held back from sync. The secret's finding is enough, unless the user has hidden that. */
function withoutHeldBackSecrets(findings: readonly Finding[]): Finding[] {
  const withSecret = new Set(
    findings.filter(({ check, isKept }) => check === 'secret' && !isKept).map(({ path }) => path),
  );
  return findings.filter(({ check, path }) => check !== 'sync-held-back' || !withSecret.has(path));
}

const wantedReportsOf = (input: CheckInput, check: Check): CheckReport[] =>
  check.hasUnsureHints && !input.wantsAllHints ? [] : check.run(input);

/** By harm, and then by cost: what is in a file that loads at start comes first, and the larger saving before the smaller. */
function mostImportantFirst({ snapshot }: CheckInput, findings: readonly Finding[]): Finding[] {
  const groups = Object.keys(CHECK_GROUPS);
  const atStart = new Set(snapshot.startup.map(({ path }) => path));
  const groupRank = ({ check }: Finding): number => groups.indexOf(checkNamed(check).group);
  return findings.toSorted(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      groupRank(a) - groupRank(b) ||
      Number(atStart.has(b.path)) - Number(atStart.has(a.path)) ||
      b.saves - a.saves,
  );
}

/**
 * Runs the checks with these names, and gives their findings, the most important first. `keptIds` are those that the
 * user keeps.
 */
export function runChecks(input: CheckInput, names: readonly CheckName[], keptIds: ReadonlySet<string>): Finding[] {
  const nextId = createIdDeduplicator();
  const findings = names.map(checkNamed).flatMap((check) =>
    firstReportsOfEachFile(input, wantedReportsOf(input, check)).map((report): Finding => {
      const finding = findingOf(report, check);
      const id = nextId(finding.id);
      return { ...finding, id, isKept: keptIds.has(id) };
    }),
  );
  const shown = withoutSilenced(input.snapshot, withoutStaleLinks(withoutStaleImports(findings)));
  return mostImportantFirst(input, withoutHeldBackSecrets(withoutVersionPairs(shown)));
}
