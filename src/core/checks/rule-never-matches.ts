import { exists } from '../base/files';
import type { Machine } from '../base/machine';
import { formatList } from '../base/words';
import { rulePatternMatcher } from '../loading/rule-scope';
import { splitFrontmatter } from '../markdown/loaded-text';
import { textAt, type FileToCheck } from './claims/files-to-check';
import { matchesIgnoredFiles } from './claims/ignored-paths';
import { defineCheck, type CheckInput } from './shared/check';
import { forEachFile } from './shared/for-each-file';
import { locationOf, openFileFix, replaceFix, type CheckReport, type Fix } from './shared/report';
import { rulePathsField } from './shared/rule-frontmatter';

const triggerOf = ({ snapshot }: CheckInput, doc: FileToCheck) =>
  doc.kind === 'instruction' ? snapshot.onDemand.find(({ file }) => file === doc.file)?.trigger : undefined;

/** A pattern from its first name with a wildcard on. Without it, `src/api/*.ts` is `src/api`. */
const FROM_FIRST_WILDCARD = /(?:^|\/)[^/*?{[]*[*?{[].*/;
/** The `./` or `/` that a pattern starts with, or else its very start. */
const ANCHOR = /^(?:\.?\/)?/;
const YAML_COMMENT = /\s#/;

/**
 * The project's files as paths from a rule's folder. Gives nothing if they aren't all known, or for a global rule,
 * which is for other projects too.
 */
function filesBelow(
  { snapshot, codebase }: CheckInput,
  doc: FileToCheck,
  folder: string,
): readonly string[] | undefined {
  if (!codebase || codebase.unread?.isCut || !doc.isAboutProject) return undefined;
  const { paths } = snapshot.setup.machine;
  const prefix = paths.slashed(paths.relative(codebase.top, folder)).replace(/.$/, '$&/');
  if (!prefix) return codebase.files;
  return codebase.files.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
}

/** Whether a pattern matches some file. Where the files aren't known, only one that can match nowhere doesn't. */
function canMatch(machine: Machine, folder: string, files: readonly string[] | undefined, pattern: string): boolean {
  if (pattern.startsWith('./')) return false;
  if (!files) return true;
  const fixedPart = pattern.replace(FROM_FIRST_WILDCARD, '');
  const likeliest = files.filter((path) => path.startsWith(fixedPart));
  // Git lists nothing in an ignored folder, where Claude can still read.
  if (fixedPart !== '' && exists(machine, machine.paths.join(folder, fixedPart)) && likeliest.length === 0) return true;
  const isMatch = rulePatternMatcher(pattern);
  return likeliest.some(isMatch) || files.some(isMatch);
}

/** Gives a rule these patterns. There is no such fix for a list with comments, which writing it anew would drop. */
function rewriteFixes({ snapshot }: CheckInput, doc: FileToCheck, title: string, patterns: readonly string[]): Fix[] {
  const field = rulePathsField(doc.source, 'paths');
  if (!field || !doc.editable || YAML_COMMENT.test(textAt(doc, field))) return [];
  const summary = `Changed the paths of ${snapshot.setup.label(doc.path)}.`;
  return [replaceFix(title, doc, [field.holding(patterns)], { summary, loads: doc.path })];
}

function reportsIn(input: CheckInput, doc: FileToCheck): CheckReport[] {
  const { folder, scope } = triggerOf(input, doc) ?? {};
  if (!scope || folder === undefined) return [];
  const files = filesBelow(input, doc, folder);
  const { setup } = input.snapshot;
  const matches = (pattern: string): boolean =>
    canMatch(setup.machine, folder, files, pattern) || matchesIgnoredFiles(setup, folder, files ?? [], pattern);
  const wanted = scope.patterns.filter((pattern) => !pattern.startsWith('!'));
  const idle = wanted.filter((pattern) => !scope.tooComplex.includes(pattern) && !matches(pattern));
  const [first] = idle;
  if (first === undefined) return [];

  const fixes: Fix[] = [];
  const corrected = (pattern: string): string | undefined =>
    [pattern.replace(/^\.\//, ''), pattern.replace(ANCHOR, '**/')].find(matches);
  if (idle.every(corrected)) {
    const title = `Use ${formatList(idle.flatMap((pattern) => corrected(pattern) ?? []))}`;
    const patterns = scope.patterns.map((pattern) =>
      idle.includes(pattern) ? (corrected(pattern) ?? pattern) : pattern,
    );
    fixes.push(...rewriteFixes(input, doc, title, patterns));
  }
  fixes.push(openFileFix('Edit the paths'));
  const neverLoads = idle.length === wanted.length;
  if (neverLoads) {
    fixes.push(...rewriteFixes(input, doc, 'Load it at every start', []));
  } else {
    const others = scope.patterns.filter((pattern) => !idle.includes(pattern));
    fixes.push(...rewriteFixes(input, doc, `Remove ${formatList(idle)}`, others));
  }

  const from = doc.source.indexOf(first, doc.source.indexOf(splitFrontmatter(doc.source).frontmatter ?? ''));
  const startsWithDot = first.startsWith('./');
  const reason = startsWithDot
    ? 'A pattern that starts with ./ matches nothing'
    : `No file matches ${formatList(idle)}`;
  return [
    {
      ...locationOf(doc, from < 0 ? undefined : { from, to: from + first.length }),
      subject: first,
      message: `${reason}${neverLoads ? ', so this rule never loads' : ''}.`,
      isHint: !neverLoads && !startsWithDot,
      identity: idle.join(),
      fixes,
    },
  ];
}

const findIdlePatterns = forEachFile(reportsIn, (input, doc) => [
  input.codebase,
  doc.isAboutProject,
  triggerOf(input, doc)?.folder,
]);

export const ruleNeverMatches = defineCheck({
  name: 'rule-never-matches',
  help: 'A rule whose paths match no file',
  severity: 'warning',
  group: 'fix',
  word: 'matches nothing',
  run: findIdlePatterns,
});
