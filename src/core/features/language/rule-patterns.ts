import { count } from '../../base/words';
import { rulePathsField } from '../../checks/shared/rule-frontmatter';
import { isTooComplexPattern, parseRuleScope, rulePatternMatcher } from '../../loading/rule-scope';
import { splitFrontmatter } from '../../markdown/loaded-text';
import type { MemoryPage } from '../../model/page';
import type { Snapshot } from '../../model/snapshot';

/** Captures the folder whose `.claude/rules` holds a file. */
const FOLDER_OF_RULE = /^(.*)[/\\]\.claude[/\\]rules[/\\]/;

/** A rule's patterns, each with the offset after it, and the folder that they start from. */
export function rulePathPatternsIn(
  { setup, onDemand }: Snapshot,
  page: MemoryPage,
): { folder: string; patterns: { pattern: string; end: number }[] } | undefined {
  const { source } = page;
  const owner = FOLDER_OF_RULE.exec(page.path)?.[1];
  const isGlobal = setup.machine.paths.within(page.path, setup.machine.paths.join(setup.configDir, 'rules'));
  const folder =
    onDemand.find(({ file, trigger }) => trigger.scope && file.path === page.path)?.trigger.folder ??
    (isGlobal ? setup.project?.cwd : owner);
  const scope = parseRuleScope(splitFrontmatter(source).frontmatter);
  if (page.kind !== 'instruction' || folder === undefined || !scope) return undefined;
  let from = rulePathsField(source, 'paths')?.from ?? 0;
  const patterns = scope.patterns.flatMap((pattern) => {
    const at = source.indexOf(pattern, from);
    if (at < 0) return [];
    from = at + pattern.length;
    return { pattern, end: from + Number(/["']/.test(source[from] ?? '')) };
  });
  return { folder, patterns };
}

/** How many files one pattern of a rule matches, in words, and the first few of them. */
export interface PatternMatchSummary {
  readonly label: string;
  readonly examples: readonly string[];
}

/**
 * What each pattern matches of `files`, whose paths start from the rule's folder. A pattern with `!` removes files that
 * earlier patterns matched.
 */
export function summarizePatternMatches(patterns: readonly string[], files: readonly string[]): PatternMatchSummary[] {
  const included = new Set<string>();
  return patterns.map((pattern) => {
    if (isTooComplexPattern(pattern)) return { label: 'too complex to match', examples: [] };
    const isNegated = pattern.startsWith('!');
    const own = (isNegated ? [...included] : files).filter(rulePatternMatcher(isNegated ? pattern.slice(1) : pattern));
    for (const file of own) {
      if (isNegated) included.delete(file);
      else included.add(file);
    }
    const amount = own.length > 0 ? count(own.length, 'file') : 'no files';
    return { label: isNegated ? `leaves out ${amount}` : amount, examples: own.slice(0, 8) };
  });
}
