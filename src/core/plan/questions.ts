// What a plan must ask before it is carried out. Files are named as the user knows them, and texts are masked.
import { count, formatList, formatTokenEstimate, quotedTitle } from '../base/words';

/** The first of some statements, and how many follow it. */
export interface StatementSample {
  readonly text: string;
  readonly more: number;
}

type Titles = readonly string[];
type Pair = readonly [string, string];

/**
 * A consequence of a plan that the user must agree to before it is applied. It is plain data, and is put into words
 * when shown.
 */
export type ConfirmationQuestion =
  // What the validation finds.
  | ({
      readonly kind: 'text-lost' | 'text-hidden' | 'text-displaced' | 'steps-renumbered';
      readonly file: string;
    } & StatementSample)
  | { readonly kind: 'arrives-past-cut'; readonly text: string }
  | {
      readonly kind: 'reference-broken';
      readonly file: string;
      readonly targets: Titles;
      readonly cause?: string | undefined;
    }
  | { readonly kind: 'topics-unreached' | 'topics-past-cut'; readonly titles: Titles }
  | { readonly kind: 'loading-changes'; readonly file: string; readonly loads: boolean; readonly when: string }
  | { readonly kind: 'outside-project'; readonly file: string }
  // What more goes than the entry that was picked.
  | { readonly kind: 'takes-topics' | 'takes-items' | 'archives-topics'; readonly titles: Titles }
  | { readonly kind: 'empties-topic' | 'removes-file' | 'overwrites-later-edit'; readonly file: string }
  | { readonly kind: 'leaves-parent'; readonly title: string }
  | { readonly kind: 'leaves-index-text'; readonly indexText: string }
  | { readonly kind: 'store-out-of-reach' | 'store-in-use' | 'folder-gone'; readonly folder: string }
  // Where text goes, and who gets it.
  | { readonly kind: 'has-text' | 'generated' | 'tracked' | 'may-be-tracked'; readonly file: string }
  | { readonly kind: 'scoped-rule'; readonly file: string; readonly patterns: string }
  | { readonly kind: 'personal-data' | 'personal-wording'; readonly file: string; readonly found: Titles }
  | { readonly kind: 'has-finding'; readonly title: string; readonly message: string }
  | {
      readonly kind: 'writes-to-repository';
      readonly folder: string;
      readonly file: string;
      readonly tokens: { readonly now: number; readonly after: number };
    }
  | { readonly kind: 'shares-entries' | 'stays-private'; readonly folder: string; readonly names: Titles }
  // Other agents.
  | {
      readonly kind: 'two-versions';
      readonly files: Pair;
      /** Each file's version, in quotation marks. */
      readonly quotes: Pair;
      readonly more: number;
      readonly canCompare: boolean;
    }
  | ({ readonly kind: 'loads-twice'; readonly files: Pair } & StatementSample)
  | { readonly kind: 'adds-import'; readonly importer: string; readonly file: string; readonly tokens: number }
  | { readonly kind: 'other-agents-lose'; readonly file: string; readonly other: string }
  | { readonly kind: 'past-codex-cut'; readonly file: string; readonly line: number; readonly limit: number }
  | { readonly kind: 'hidden-from-codex'; readonly file: string; readonly by: string }
  // What an instruction file from another machine brings.
  | { readonly kind: 'new-imports'; readonly file: string; readonly targets: Titles }
  | { readonly kind: 'new-invisible-text'; readonly file: string; readonly amount: number; readonly spelled: string }
  | { readonly kind: 'new-masked-text'; readonly file: string }
  | { readonly kind: 'new-paths'; readonly file: string; readonly before: string; readonly after: string }
  // Settings and handoff.
  | { readonly kind: 'overridden'; readonly stays: string; readonly by: string }
  | { readonly kind: 'own-path'; readonly pattern: string }
  | { readonly kind: 'enables-settings' | 'own-skill' | 'replaces-skill' | 'deletes-skill'; readonly file: string }
  | { readonly kind: 'hooks-off'; readonly setting: string; readonly file: string }
  | { readonly kind: 'history-off' }
  | { readonly kind: 'auto-memory-off'; readonly by: string };

const sampleOf = ({ text, more }: StatementSample): string =>
  `"${text}"${more > 0 ? ` and ${count(more, 'more line')}` : ''}`;

const quotedAll = (titles: Titles): string => formatList(titles.map((title) => `"${title}"`));

const whenRuleLoads = (patterns: string): string => (patterns ? `when Claude reads ${patterns}` : 'at every start');

/** A question as one or two sentences, for the editor's dialog and for the terminal. */
export function describeQuestion(question: ConfirmationQuestion): string {
  switch (question.kind) {
    case 'text-lost':
      return `${sampleOf(question)} in ${question.file} would be lost too.`;
    case 'text-hidden':
      return `${sampleOf(question)} in ${question.file} would no longer load.`;
    case 'text-displaced':
      return `${sampleOf(question)} in ${question.file} would come to stand under something else, and may then mean something else.`;
    case 'steps-renumbered':
      return `${sampleOf(question)} in ${question.file} names a step by its number, and the steps would be numbered anew.`;
    case 'arrives-past-cut':
      return `"${question.text}" would lie past the cut, where Claude doesn't read it. Fit to Budget makes room.`;
    case 'reference-broken': {
      const cause = question.cause ? ` It can't be updated, since ${question.cause}.` : '';
      return `${question.file} points to ${formatList(question.targets)}, which would no longer lead to the same file.${cause}`;
    }
    case 'topics-unreached':
      return `The index would no longer lead to ${quotedAll(question.titles)}.`;
    case 'topics-past-cut':
      return `${quotedAll(question.titles)} would only be listed past the cut, where Claude doesn't read.`;
    case 'loading-changes':
      return `${question.file} would ${question.loads ? 'start to' : 'no longer'} load ${question.when}.`;
    case 'outside-project':
      return `This changes ${question.file}, which the repository's links, imports or settings place outside the project.`;
    case 'takes-topics':
      return `This also prunes ${count(question.titles.length, 'topic')} listed there: ${quotedAll(question.titles)}.`;
    case 'takes-items':
      return `This also prunes ${count(question.titles.length, 'item')} under it: ${quotedAll(question.titles)}.`;
    case 'archives-topics':
      return `This archives ${count(question.titles.length, 'whole topic')}: ${quotedAll(question.titles)}.`;
    case 'empties-topic':
      return `${question.file} would be left with no text. You could prune it whole instead.`;
    case 'removes-file':
      return `This removes ${question.file}, which is new since you last looked. Its history keeps it.`;
    case 'overwrites-later-edit':
      return `${question.file} has changed in the same place since, and that goes too. Its history keeps it.`;
    case 'leaves-parent':
      return `It stands under "${question.title}", which stays behind. Without that it may mean something else.`;
    case 'leaves-index-text':
      return `Its index line says "${question.indexText}". That line goes to the archive, and the promoted text may lack this limit.`;
    case 'store-out-of-reach':
      return `${question.folder} is only out of reach, and may come back. That project would then have no memory.`;
    case 'store-in-use':
      return `Claude still uses this store in ${question.folder}, and would then have none of it there.`;
    case 'folder-gone':
      return `It came from ${question.folder}, which no longer exists. Restoring it creates that folder again.`;
    case 'has-text':
      return `${question.file} already has this text.`;
    case 'generated':
      return `A tool regenerates that part of ${question.file}, and may drop the text.`;
    case 'tracked':
      return `Git tracks ${question.file}, so it is not yours alone.`;
    case 'may-be-tracked':
      return `Git can't be asked whether it tracks ${question.file}, so it may not be yours alone.`;
    case 'scoped-rule':
      return `${question.file} only loads when Claude reads ${question.patterns}.`;
    case 'personal-data':
      return `The text names ${formatList(question.found)}, and others may get ${question.file} through git.`;
    case 'personal-wording':
      return `The text says ${quotedAll(question.found)}, but ${question.file} speaks for the whole team. You could reword it, or promote it to your local or global file.`;
    case 'has-finding':
      return `${quotedTitle(question)} has a finding, which would go into your instructions with it. ${question.message}`;
    case 'writes-to-repository':
      return `Claude will write whatever it learns from now on to ${question.folder}, also about you. Once that is committed, everyone who can read the repository sees it. The setting goes into ${question.file}. A start will cost ${formatTokenEstimate(question.tokens.after)} tokens, and costs ${formatTokenEstimate(question.tokens.now)} now.`;
    case 'shares-entries':
      return `This private memory is copied to ${question.folder}, where they will see it too: ${formatList(question.names, 30)}.`;
    case 'stays-private':
      return `This stays private in ${question.folder}, and Claude no longer gets it: ${formatList(question.names, 10)}.`;
    case 'two-versions': {
      const more = question.more > 0 ? ` The same goes for ${count(question.more, 'more statement')}.` : '';
      const { files, quotes, canCompare } = question;
      const advice = canCompare ? 'choose Compare on the finding, and make the files agree' : 'make the files agree';
      return `Claude would get two versions of a statement: ${quotes[0]} in ${files[0]}, and ${quotes[1]} in ${files[1]}.${more} To keep only one, first ${advice}.`;
    }
    case 'loads-twice': {
      const more = question.more > 0 ? ` and ${count(question.more, 'more statement')}` : '';
      return `Claude would get "${question.text}"${more} twice, from ${formatList(question.files)}.`;
    }
    case 'adds-import':
      return `For Claude to get the text, ${question.importer} must import all of ${question.file}. A start then costs ${formatTokenEstimate(question.tokens)} tokens more.`;
    case 'other-agents-lose':
      return `Other agents read ${question.file} and not ${question.other}, so they would no longer get this text.`;
    case 'past-codex-cut':
      return `Codex reads only ${count(question.limit, 'byte')}, so it would miss ${question.file} from line ${question.line} on.`;
    case 'hidden-from-codex':
      return `Codex wouldn't see the text, since it reads ${question.by} instead of ${question.file}.`;
    case 'new-imports':
      return `${question.file} would import ${formatList(question.targets, 20)}, so Claude would get whatever is there.`;
    case 'new-invisible-text': {
      const spelling = question.spelled && `, which Claude reads as "${question.spelled}"`;
      return `${question.file} would get ${count(question.amount, 'character')} that you can't see${spelling}.`;
    }
    case 'new-masked-text':
      return `${question.file} would get what looks like a secret. The diff masks that text, but Claude would read it.`;
    case 'new-paths':
      return `${question.file} would load ${whenRuleLoads(question.after)}. Now it loads ${whenRuleLoads(question.before)}.`;
    case 'overridden':
      return `Auto memory stays ${question.stays} here, since ${question.by} overrides this.`;
    case 'own-path':
      return `The team's settings would name your own path, ${question.pattern}.`;
    case 'enables-settings':
      return `Claude Code will then follow all of ${question.file}, also any hooks and permissions in it.`;
    case 'own-skill':
      return `${question.file} is your own, and stays as it is.`;
    case 'replaces-skill':
      return `You have edited ${question.file}, and this replaces your changes.`;
    case 'deletes-skill':
      return `You have edited ${question.file}, and this deletes it with your changes.`;
    case 'hooks-off':
      return `${question.setting} in ${question.file} keeps the hooks from running.`;
    case 'history-off':
      return 'History is turned off, so the hooks would record nothing.';
    case 'auto-memory-off':
      return `Auto memory is turned off by ${question.by}, so Claude has nowhere to write a handoff here.`;
  }
}

/** A key that two questions share only if they are the same. */
export const questionKey = (question: ConfirmationQuestion): string => JSON.stringify(question);

export const uniqueQuestions = (questions: readonly ConfirmationQuestion[]): ConfirmationQuestion[] => [
  ...new Map(questions.map((question) => [questionKey(question), question])).values(),
];
