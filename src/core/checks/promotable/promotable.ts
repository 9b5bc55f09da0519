// Finds the feedback that has proved to be a standing rule, and that no instruction file has yet.
import { cached } from '../../base/cache';
import { stableId } from '../../base/ids';
import { DAY_MS } from '../../base/words';
import { withoutCodeAndQuotes } from '../../edits/personal-data';
import { sureRuleOf } from '../../edits/promote/topic-texts';
import { secretsInProject } from '../../model/known-secrets';
import type { Topic } from '../../model/stores/store';
import { maskWithKnownSecrets, type KnownSecrets } from '../../secrets/secrets';
import type { CheckInput } from '../shared/check';
import { instructionWordsOf, isSaidAlready } from './said-already';

/** A topic that is worth promoting. */
export interface PromotableTopic {
  /** For Keep. It stays the same while `text` does. */
  readonly id: string;
  readonly path: string;
  readonly title: string;
  /** What a promotion would write by default, masked. */
  readonly text: string;
}

/** Feedback that Claude hasn't had to change for this long has settled. */
const MIN_AGE_MS = 14 * DAY_MS;

/** Words that tie a rule to the present, such as "for now". */
const TEMPORARY =
  /\b(?:for now|for the (?:moment|time being)|temporar(?:y|ily)|until further|today|this (?:week|sprint|release|branch|PR|task))\b|por ahora|pour l['’]instant|vorerst|пока что|[暂暫][时時]|当面|一時的|당분간/i;

/** The rule that a topic states. */
interface StandingRule {
  readonly id: string;
  readonly text: string;
}

const standingRuleOf = cached((topic: Topic): StandingRule | undefined => {
  const text = sureRuleOf(topic) ?? '';
  const isTemporary = TEMPORARY.test(withoutCodeAndQuotes(`${text}\n${topic.description ?? ''}`));
  return text && !isTemporary ? { id: stableId('promotable', topic.path, text), text } : undefined;
});

const suggestionFor = cached(
  ({ path, title }: Topic, { id, text }: StandingRule, secrets: KnownSecrets): PromotableTopic => ({
    id,
    path,
    title: maskWithKnownSecrets(secrets, title),
    text: maskWithKnownSecrets(secrets, text),
  }),
  (topic, _, secrets) => [topic, ...secrets.keys()],
);

/**
 * The topics that are worth promoting, the shortest first. `unsound` has the paths of those with a finding or doubt. Only the
 * project's own auto memory counts: a subagent's feedback is about its one job, and every session loads an instruction.
 */
export function findPromotableTopics(
  input: CheckInput,
  unsound: ReadonlySet<string>,
  keptIds: ReadonlySet<string>,
): PromotableTopic[] {
  const { snapshot, keptAsDetail } = input;
  const settledBefore = snapshot.setup.machine.now() - MIN_AGE_MS;
  const topics = snapshot.stores
    .flatMap(({ store, kind }) => (store && kind === 'auto' ? [...store.topics.values()] : []))
    .filter(
      ({ type, modified = Infinity, content }) => type === 'feedback' && modified <= settledBefore && content?.utf8,
    )
    .filter(({ path }) => !unsound.has(path) && !keptAsDetail.has(path));
  const rules = topics.flatMap((topic) => {
    const rule = standingRuleOf(topic);
    return rule && !keptIds.has(rule.id) ? { topic, rule } : [];
  });
  if (rules.length === 0) return [];

  const instructions = instructionWordsOf(input);
  const secrets = secretsInProject(snapshot);
  return rules
    .filter(({ topic }) => !isSaidAlready(topic, instructions))
    .sort((a, b) => a.rule.text.length - b.rule.text.length)
    .map(({ topic, rule }) => suggestionFor(topic, rule, secrets));
}
