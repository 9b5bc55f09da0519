import { applySplices, bomOf } from '../base/text';
import { totalTokens } from '../base/words';
import { resolveImport, type LoadedFile } from '../loading/instruction-file';
import { managedAndGlobalPaths } from '../loading/places';
import { parseRuleScope } from '../loading/rule-scope';
import type { Setup } from '../loading/setup';
import { importSpans } from '../markdown/imports';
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

/** A Markdown file in a project's rules folder. */
const PROJECT_RULE = /[/\\]\.claude[/\\]rules[/\\].*\.md$/;

/** Whether a file would load for its own `paths` if nothing imported it. */
const isScopedRule = (setup: Setup, { path, scope }: LoadedFile): boolean =>
  scope !== undefined &&
  (PROJECT_RULE.test(path) || setup.machine.paths.within(path, managedAndGlobalPaths(setup).global.rules));

/** Why an import undoes a rule's `paths`, if it does: it imports such a rule, or it stands in one. */
function whyScopeIsUndone({ snapshot }: CheckInput, importer: LoadedFile, file: LoadedFile): string | undefined {
  const { setup, startup } = snapshot;
  const patternsOf = ({ scope }: LoadedFile): string => scope?.patterns.join(', ') ?? '';
  if (isScopedRule(setup, file)) {
    return `${setup.label(file.path)} is meant for ${patternsOf(file)}, but this import loads it at every start.`;
  }
  if (!importer.scope || startup.includes(importer)) return undefined;
  return `This rule is meant for ${patternsOf(importer)}, but what it imports, ${setup.label(file.path)}, loads at every start.`;
}

function reportImport(input: CheckInput, file: LoadedFile): CheckReport[] {
  const { setup } = input.snapshot;
  const { machine, label } = setup;
  const doc = input.docs.find(({ path }) => path === file.importers.at(-1));
  const importer = doc?.kind === 'instruction' ? doc.file : undefined;
  const message = importer && whyScopeIsUndone(input, importer, file);
  if (!doc || !importer || message === undefined) return [];

  const imports = importSpans(doc.source).filter(
    ({ target }) => resolveImport(machine, importer.realPath, target) === file.path,
  );
  const splices = imports.map(({ from, to, target }) => ({ from, to, text: target }));
  const wording = { summary: `${label(file.path)} no longer loads at every start.`, loads: file.path };
  const fix = { ...replaceFix('Make it a plain path', doc, splices, wording), saves: totalTokens([file]) };
  const fixes = doc.editable ? [fix, openFileFix()] : [openFileFix()];
  return imports.slice(0, 1).map((span) => ({ ...locationOf(doc, span), subject: `@${span.target}`, message, fixes }));
}

const findImportsThatUndoPaths = (input: CheckInput): CheckReport[] =>
  input.snapshot.startup.filter(({ importers }) => importers.length > 0).flatMap((file) => reportImport(input, file));

export const ruleAlwaysLoads = defineCheck({
  name: 'rule-always-loads',
  help: "A rule whose paths Claude Code can't read, or an import undoes",
  severity: 'warning',
  group: 'fix',
  word: 'always loads',
  run: (input) => [...findUnreadPaths(input), ...findImportsThatUndoPaths(input)],
});
