import { QuickPickItemKind, type QuickPickItem } from 'vscode';
import { existingRules, ruleNameProblem, type Destination, type Target } from '../../core/edits/destinations';
import { Refusal } from '../../core/edits/plan';
import type { PromotePlan } from '../../core/edits/promote';
import { splitPatterns } from '../../core/loading/rule-scope';
import type { Snapshot } from '../../core/snapshot';
import { approximately, estimateTokens } from '../../core/words';
import { forPicker } from '../messages';
import { BACK, pickStep, textStep, type Answer } from './step';

type Choice = QuickPickItem & { readonly to?: Target };

const AUDIENCES: Readonly<Record<Destination['audience'], string>> = {
  team: 'The team sees it',
  checkout: 'Only you, in this checkout and no other worktree',
  everywhere: 'Only you, in every project',
};

const LAYERS = [
  { kind: 'project', label: '$(repo) Project' },
  { kind: 'local', label: '$(lock) Local' },
  { kind: 'global', label: '$(globe) Global' },
] as const;

function effect(audience: string, text: string, trigger: string | undefined): string {
  const tokens = `${approximately(estimateTokens(text))} tokens`;
  return forPicker(`${audience} · adds ${tokens} ${trigger ? `when Claude reads ${trigger}` : 'to every start'}`);
}

/** Who will see the text, and what it costs. */
export const effectOf = ({ destination, added, trigger, shared }: PromotePlan): string =>
  effect(
    destination.audience === 'checkout' && shared
      ? 'Meant for you, but git tracks it'
      : AUDIENCES[destination.audience],
    added,
    trigger,
  );

export const fileOf = ({ setup }: Snapshot, { destination }: PromotePlan): string =>
  forPicker(setup.label(destination.path)) + (destination.file ? '' : ' (new)');

function choices(snapshot: Snapshot, text: string, planFor: (to: Target) => PromotePlan): Choice[] {
  const layers = LAYERS.filter(({ kind }) => kind === 'global' || snapshot.setup.project).map(
    ({ kind, label }): Choice => {
      try {
        const plan = planFor({ kind });
        return { label, to: { kind }, description: fileOf(snapshot, plan), detail: effectOf(plan) };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { label, to: { kind }, detail: `$(warning) ${forPicker(error.message)}` };
      }
    },
  );
  const rules = existingRules(snapshot).map((to) => ({
    to,
    label: `$(law) ${forPicker(to.name)}`,
    description: to.global ? 'global rule' : 'project rule',
    detail: effect(AUDIENCES[to.global ? 'everywhere' : 'team'], text, to.paths?.join(', ')),
  }));
  const audience = AUDIENCES[snapshot.setup.project ? 'team' : 'everywhere'];
  const newRule = {
    label: '$(add) New rule…',
    detail: `${effect(audience, text, undefined)}, unless you give paths`,
  };
  return [...layers, { label: 'rules', kind: QuickPickItemKind.Separator }, newRule, ...rules];
}

async function newRule(snapshot: Snapshot, title: string): Promise<Answer<Target>> {
  const global = !snapshot.setup.project;
  const taken = (name: string): string | undefined =>
    existingRules(snapshot).some((rule) => rule.global === global && rule.name === name.replace(/\.md$/, ''))
      ? 'That rule exists. Go back to pick it.'
      : undefined;
  for (let name: Answer<string> = ''; ;) {
    name = await textStep(
      title,
      'Name the rule, such as testing.',
      name,
      (text) => ruleNameProblem(text) ?? taken(text),
    );
    if (typeof name !== 'string') return name;
    const prompt =
      'Give the paths that it applies to, such as src/api/**, *.sql. Leave this empty to load it at every start.';
    const paths = await textStep(title, prompt, '', (text) =>
      splitPatterns(text).some((pattern) => pattern.startsWith('./'))
        ? 'A pattern that starts with ./ matches nothing.'
        : undefined,
    );
    if (paths !== BACK) {
      return paths === undefined ? undefined : { kind: 'rule', name, global, paths: splitPatterns(paths) };
    }
  }
}

export async function pickDestination(
  snapshot: Snapshot,
  title: string,
  text: string,
  planFor: (to: Target) => PromotePlan,
): Promise<Target | undefined> {
  for (;;) {
    const picked = await pickStep(title, 'Select where it goes', choices(snapshot, text, planFor), false);
    const to = typeof picked === 'object' ? (picked.to ?? (await newRule(snapshot, title))) : undefined;
    if (to !== BACK) return to;
  }
}
