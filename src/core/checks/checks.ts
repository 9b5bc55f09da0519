// The list of all checks. To add one, write its file, add it here, and run `npm run format`.
import { agentsMdHidden } from './agents-md-hidden';
import { agentsMdDrifted } from './agents/agents-md-drifted';
import { claudeOnly } from './agents/claude-only';
import { codexCut } from './agents/codex-cut';
import { badFrontmatter } from './bad-frontmatter';
import { conflict } from './conflict';
import { danglingLink } from './dangling-link';
import { duplicate } from './duplicate';
import { expired } from './expired';
import { fileNotLoaded } from './file-not-loaded';
import { finished } from './finished';
import { folderInstructions } from './folder-instructions';
import { importNotLoaded } from './import-not-loaded';
import { importedReference } from './imported-reference';
import { indexCut } from './index-cut';
import { indexDeadLink } from './index-dead-link';
import { invisibleText } from './invisible-text';
import { listedTwice } from './listed-twice';
import { localNotIgnored } from './local-not-ignored';
import { longIndexLines } from './long-index-lines';
import { longInstructions } from './long-instructions';
import { mergeConflict } from './merge-conflict';
import { missingFile } from './missing-file';
import { notUtf8 } from './not-utf8';
import { procedure } from './procedure';
import { proposal } from './proposals/proposal';
import { referenceSection } from './reference-section';
import { ruleAlwaysLoads } from './rule-always-loads';
import { ruleNeverMatches } from './rule-never-matches';
import { secret } from './secret';
import { settingIgnored } from './setting-ignored';
import type { Check } from './shared/check';
import { stalePath } from './stale-path';
import { staleScript } from './stale-script';
import { staleSymbol } from './stale-symbol';
import { committedStore } from './stores/committed-store';
import { inheritedStore } from './stores/inherited-store';
import { memoryOff } from './stores/memory-off';
import { sharedStore } from './stores/shared-store';
import { strandedLink } from './stores/stranded-link';
import { strandedStore } from './stores/stranded-store';
import { subagentRule } from './subagent-rule';
import { syncApproval } from './sync/sync-approval';
import { syncConflict } from './sync/sync-conflict';
import { syncDeletions } from './sync/sync-deletions';
import { syncHeldBack } from './sync/sync-held-back';
import { unknownPath } from './unknown-path';
import { unlistedTopic } from './unlisted-topic';

/** Findings of the same severity come in this order. */
export const CHECKS = [
  secret,
  memoryOff,
  strandedStore,
  strandedLink,
  sharedStore,
  inheritedStore,
  committedStore,
  invisibleText,
  notUtf8,
  mergeConflict,
  syncDeletions,
  syncConflict,
  syncApproval,
  syncHeldBack,
  indexCut,
  settingIgnored,
  localNotIgnored,
  agentsMdHidden,
  agentsMdDrifted,
  codexCut,
  claudeOnly,
  fileNotLoaded,
  importNotLoaded,
  ruleNeverMatches,
  ruleAlwaysLoads,
  indexDeadLink,
  listedTwice,
  missingFile,
  badFrontmatter,
  stalePath,
  unknownPath,
  staleScript,
  staleSymbol,
  duplicate,
  conflict,
  expired,
  finished,
  proposal,
  unlistedTopic,
  danglingLink,
  importedReference,
  folderInstructions,
  procedure,
  referenceSection,
  subagentRule,
  longIndexLines,
  longInstructions,
];

/** The name of a check, such as `stale-path`. */
export type CheckName = (typeof CHECKS)[number]['name'];

export const CHECK_NAMES: readonly CheckName[] = CHECKS.map(({ name }) => name);

const BY_NAME = Object.fromEntries(CHECKS.map((check) => [check.name, check])) as Record<CheckName, Check<CheckName>>;

export const checkNamed = (name: CheckName): Check<CheckName> => BY_NAME[name];
