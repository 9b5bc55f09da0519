import { applySplices, bomOf } from '../base/text';
import { parseRuleScope } from '../loading/rule-scope';
import { splitFrontmatter } from '../markdown/loaded-text';
import type { FileToCheck } from './claims/files-to-check';
import { defineCheck, type CheckInput } from './shared/check';
import { locationOf, openFileFix, replaceFix, type CheckReport } from './shared/report';
import { rulePathsField } from './shared/rule-frontmatter';

/** The keys with which other editors say what `paths` says. */
const OTHER_KEYS = 'globs?|path|applyTo|include|fileMatchPattern';
const IN_RULES_FOLDER = /[/\\]rules[/\\]/;
/** A pattern that matches every file, such as `*` or `**`. */
const MATCHES_ALL = /^\*\*(?:\/\*\*?)?$|^\*$/;
/** Cursor's way to say that a rule should always load. */
const ALWAYS_APPLY = /^alwaysApply: *true/m;

const isRuleWithoutScope = (doc: FileToCheck): boolean =>
  doc.kind === 'instruction' && !doc.file.scope && doc.file.importers.length === 0 && IN_RULES_FOLDER.test(doc.path);

function whyUnread(key: string, startsLate: boolean): string {
  if (key !== 'paths') return `Claude Code reads "paths" and not "${key}"`;
  if (startsLate) return "Its frontmatter doesn't start on the first line";
  return "Claude Code can't parse its frontmatter";
}

function reportsIn({ snapshot }: CheckInput, doc: FileToCheck): CheckReport[] {
  const { source } = doc;
  const field = rulePathsField(source, 'paths') ?? rulePathsField(source, OTHER_KEYS);
  if (!field || field.patterns.every((pattern) => MATCHES_ALL.test(pattern)) || ALWAYS_APPLY.test(source)) return [];

  const removeLead = { from: bomOf(source).length, to: source.indexOf('---'), text: '' };
  const startsLate = removeLead.to > removeLead.from;
  const rewriteField = field.holding(field.patterns);
  const splices = startsLate ? [removeLead, rewriteField] : [rewriteField];
  const isRepaired = parseRuleScope(splitFrontmatter(applySplices(source, splices)).frontmatter) !== undefined;
  const patterns = field.patterns.join(', ');
  const summary = `${snapshot.setup.label(doc.path)} now loads only for ${patterns}.`;
  const fixes = [openFileFix('Edit the frontmatter')];
  if (isRepaired && doc.editable) fixes.unshift(replaceFix('Write it as paths', doc, splices, { summary }));
  return [
    {
      ...locationOf(doc, field),
      subject: `${field.key}: ${patterns}`,
      message: `${whyUnread(field.key, startsLate)}, so this rule loads at every start.`,
      fixes,
    },
  ];
}

const findUnreadPaths = (input: CheckInput): CheckReport[] =>
  input.docs.filter(isRuleWithoutScope).flatMap((doc) => reportsIn(input, doc));

export const ruleAlwaysLoads = defineCheck({
  name: 'rule-always-loads',
  help: "A rule whose paths Claude Code can't read",
  severity: 'warning',
  group: 'fix',
  word: 'always loads',
  run: findUnreadPaths,
});
