/** What to do about a finding, the worst first. */
export const TASKS = {
  secrets: 'Remove secrets',
  repair: "Repair what doesn't work",
  stale: 'Update or prune stale lines',
  copies: 'Prune copies',
  conflicts: 'Settle contradictions',
  finished: 'Prune finished work',
  tidy: 'Tidy up',
} as const;

/** The worst first. */
export const SEVERITIES = ['error', 'warning', 'hint'] as const;

export type Severity = (typeof SEVERITIES)[number];

interface RuleFacts {
  readonly task: keyof typeof TASKS;
  /** The worst that it gives. */
  readonly severity: Severity;
  /** Marks an entry in the tree. */
  readonly word: string;
}

export const RULES = {
  secret: { task: 'secrets', severity: 'error', word: 'secret' },
  'index-cut': { task: 'repair', severity: 'warning', word: 'cut' },
  'setting-ignored': { task: 'repair', severity: 'warning', word: 'ignored' },
  'local-not-ignored': { task: 'repair', severity: 'warning', word: 'not ignored by git' },
  'agents-md-hidden': { task: 'repair', severity: 'warning', word: 'hidden' },
  'import-not-loaded': { task: 'repair', severity: 'warning', word: 'broken import' },
  'rule-never-matches': { task: 'repair', severity: 'warning', word: 'matches nothing' },
  'rule-always-loads': { task: 'repair', severity: 'warning', word: 'always loads' },
  'index-dead-link': { task: 'repair', severity: 'warning', word: 'dead link' },
  'bad-frontmatter': { task: 'repair', severity: 'warning', word: 'bad frontmatter' },
  'stale-path': { task: 'stale', severity: 'warning', word: 'stale' },
  'stale-script': { task: 'stale', severity: 'warning', word: 'stale' },
  'stale-symbol': { task: 'stale', severity: 'warning', word: 'stale' },
  duplicate: { task: 'copies', severity: 'warning', word: 'duplicate' },
  conflict: { task: 'conflicts', severity: 'hint', word: 'conflict' },
  expired: { task: 'finished', severity: 'hint', word: 'expired' },
  finished: { task: 'finished', severity: 'hint', word: 'finished' },
  'unlisted-topic': { task: 'tidy', severity: 'hint', word: 'unlisted topics' },
  'dangling-link': { task: 'tidy', severity: 'hint', word: 'dangling link' },
  'long-instructions': { task: 'tidy', severity: 'hint', word: 'long' },
} as const satisfies Record<string, RuleFacts>;

export type Rule = keyof typeof RULES;

export const RULE_NAMES = Object.keys(RULES) as Rule[];
