// Keeps findings for the whole team, by a comment in the repository.
import { cached } from '../../base/cache';
import { applySplices, countLineBreaks, lineOffsets, linesOf, withoutBom, type Splice } from '../../base/text';
import { count, quotedTitle } from '../../base/words';
import { rewriteKeepingTopicAge } from '../../edits/excerpt';
import { isSharedThroughGit } from '../../edits/shared-files';
import type { Setup } from '../../loading/setup';
import { silencingComment } from '../../markdown/silencing';
import { pageFinder } from '../../model/pages';
import type { Snapshot } from '../../model/snapshot';
import { readFileToEdit, Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { maskSecrets } from '../../secrets/secrets';
import { checkNamed } from '../checks';
import { commentPlacesIn, type CommentPlace } from './comment-places';
import type { Finding } from './finding';
import { isAboutWholeFile, withoutSilenced } from './silenced';

/** Each file is asked about once for all its findings. */
const sharedFilesOf = cached<[Setup], Map<string, boolean>>(() => new Map());

/** Whether a finding is in a Markdown file of the repository, where a comment reaches the team. */
export function canKeepForTeam(setup: Setup, { path, check, proposal }: Finding): boolean {
  if (!/\.md$/i.test(path) || proposal || check === 'not-utf8' || check === 'local-not-ignored') return false;
  if (checkNamed(check).isAboutSync) return false;
  const shared = sharedFilesOf(setup);
  if (!shared.has(path)) shared.set(path, isSharedThroughGit(setup, path));
  return shared.get(path) === true;
}

/** A finding only knows its line with its secrets masked, and only the start of a long one. */
const isStillAt = (lines: readonly string[], { line, text, check }: Finding): boolean =>
  check === 'secret' ? line < lines.length : maskSecrets(lines[line] ?? '').includes(text.slice(0, 200));

/** One comment for each place, which names the checks of all findings there. */
function commentsFor(source: string, isStripped: boolean, findings: readonly Finding[]): Splice[] {
  const places = commentPlacesIn(source, isStripped);
  const byOffset = new Map<number, { place: CommentPlace; checks: Set<string> }>();
  for (const finding of findings) {
    const place = isAboutWholeFile(finding, places.bodyLine) ? places.forFile() : places.forLine(finding.line);
    const checks = byOffset.get(place.from)?.checks ?? new Set<string>();
    byOffset.set(place.from, { place, checks: checks.add(finding.check) });
  }
  return [...byOffset.values()].map(({ place: { from, to, before, after }, checks }) => ({
    from,
    to,
    text: before + silencingComment([...checks]) + after,
  }));
}

/** The findings at the lines that they have once the comments are written. */
function afterComments(source: string, comments: readonly Splice[], findings: readonly Finding[]): Finding[] {
  const offsets = lineOffsets(source);
  return findings.map((finding) => {
    const above = comments.filter(({ from }) => from <= (offsets[finding.line] ?? 0));
    return { ...finding, line: finding.line + countLineBreaks(above.map(({ text }) => text).join('')) };
  });
}

/** Writes the comments that silence these findings. Throws a `Refusal` for one that no comment can silence. */
export function planKeepForTeam(snapshot: Snapshot, findings: readonly Finding[]): Plan {
  const { setup } = snapshot;
  const personal = findings.find((finding) => !canKeepForTeam(setup, finding));
  if (personal) {
    throw new Refusal(
      `A comment can't keep that finding of ${setup.label(personal.path)} for the team. That takes a Markdown file that the repository shares.`,
    );
  }
  const pageAt = pageFinder(snapshot);
  const edits = [...new Set(findings.map(({ path }) => path))].map((path) => {
    const own = findings.filter((finding) => finding.path === path);
    const file = readFileToEdit(setup, path);
    const lines = linesOf(withoutBom(file?.text ?? ''));
    if (!file || !own.every((finding) => isStillAt(lines, finding))) {
      throw new Refusal(`That text in ${setup.label(path)} has changed. Look at it again and retry.`);
    }
    const kind = pageAt(setup.machine.disk.realPath(path))?.kind;
    const comments = commentsFor(file.text, kind === 'instruction' || kind === 'index', own);
    const silenced = afterComments(file.text, comments, own);
    return {
      path,
      silenced,
      comments,
      change: rewriteKeepingTopicAge(snapshot, path, file, applySplices(file.text, comments)),
    };
  });

  const [only, ...more] = findings;
  const what = only && more.length === 0 ? quotedTitle({ title: only.subject }) : count(findings.length, 'finding');
  const files = edits.length === 1 && only ? setup.label(only.path) : count(edits.length, 'file');
  const plan = validatePlan(snapshot, {
    title: `Keep ${what} for the whole team`,
    summary: `Kept ${what} for the whole team. Commit the change to ${files} to share that.`,
    changes: edits.map(({ change }) => change),
    intent: { rewords: edits.flatMap(({ path, comments }) => comments.map((span) => ({ path, span }))) },
  });

  const [left] = withoutSilenced(
    plan.report.after,
    edits.flatMap(({ silenced }) => silenced),
  );
  if (left) throw new Refusal(`There is no place for a comment beside "${left.subject}" in ${setup.label(left.path)}.`);
  return plan;
}
