// What the comments in a file silence.
import { cached } from '../../base/cache';
import { readTextFile, type TextFile } from '../../base/files';
import type { FileLine } from '../../base/text';
import { readFrontmatter } from '../../markdown/frontmatter';
import { coversLine, namesCheck, silencesIn, type Silence } from '../../model/silences';
import type { Snapshot } from '../../model/snapshot';
import { checkNamed, CHECKS, type CheckName } from '../checks';

/** A finding, as far as it matters where a comment for it may stand. */
export interface Silenceable extends FileLine {
  readonly check: CheckName;
  /** Empty where it concerns the whole file. */
  readonly text: string;
}

/** These point at a line, but say something of all the file. */
const ABOUT_WHOLE_FILE: readonly CheckName[] = [
  'index-cut',
  'long-index-lines',
  'not-utf8',
  'finished',
  'subagent-rule',
  'agents-md-drifted',
  'codex-cut',
  'claude-only',
];

/** These say something of one statement, also where that is in the frontmatter. */
const isAboutStatement = (check: CheckName): boolean => check === 'secret' || checkNamed(check).group === 'stale';

/** Whether a comment anywhere in its file silences a finding. The frontmatter speaks for all of a file. */
export function isAboutWholeFile({ check, line, text }: Silenceable, bodyLine: number): boolean {
  if (ABOUT_WHOLE_FILE.includes(check)) return true;
  return !isAboutStatement(check) && (text === '' || line < bodyLine);
}

const parse = cached(({ text }: TextFile) => {
  const silences = silencesIn(text);
  return { silences, bodyLine: silences.length > 0 ? readFrontmatter(text).bodyLine : 0 };
});

const parsedFilesOf = cached<[Snapshot], Map<string, ReturnType<typeof parse> | undefined>>(() => new Map());

function commentsOf(snapshot: Snapshot, path: string): { silences: readonly Silence[]; bodyLine: number } {
  const files = parsedFilesOf(snapshot);
  if (!files.has(path)) {
    const read = /\.md$/i.test(path) ? readTextFile(snapshot.setup.machine, path) : undefined;
    files.set(path, read?.kind === 'read' ? parse(read.value) : undefined);
  }
  return files.get(path) ?? { silences: [], bodyLine: 0 };
}

/** The findings that no comment silences. A proposal or a sync waits for a decision, whatever the file says. */
export const withoutSilenced = <T extends Silenceable>(snapshot: Snapshot, findings: readonly T[]): T[] =>
  findings.filter((finding) => {
    const { group, isAboutSync } = checkNamed(finding.check);
    if (group === 'proposed' || isAboutSync) return true;
    const { silences, bodyLine } = commentsOf(snapshot, finding.path);
    const own = silences.filter((silence) => namesCheck(silence, finding.check));
    return !own.some((silence) => coversLine(silence, finding.line) || isAboutWholeFile(finding, bodyLine));
  });

const STALE_CHECKS = CHECKS.filter(({ group }) => group === 'stale').map(({ name }) => name);

/** The comments with which a file says that some of its lines are still true. */
export const silencesOfDoubt = (snapshot: Snapshot, path: string): Silence[] =>
  commentsOf(snapshot, path).silences.filter((silence) => STALE_CHECKS.some((check) => namesCheck(silence, check)));
