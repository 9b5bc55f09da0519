// Finds the whole rules that needn't load for everyone: those for some folders, and those for a few subagents.
import { cached } from '../../base/cache';
import { bomOf, lineEndOf } from '../../base/text';
import { formatList, totalTokens } from '../../base/words';
import { ruleFrontmatterFor } from '../../edits/destinations';
import { titleOfBlock } from '../../markdown/outline';
import { skillCommandAndAgentPages } from '../../model/definitions';
import { instructionPage, type MemoryPage } from '../../model/page';
import { referencesIn } from '../../model/references';
import type { Snapshot } from '../../model/snapshot';
import type { CheckInput } from '../shared/check';
import { locationOf, replaceFix } from '../shared/report';
import { contentOf, isAlwaysNeeded, isProcedure, isReference } from './content';
import { mayLoadWithFiles, scopeOfTitle } from './folders';
import { nameAsWords } from './imports';
import { describeSaving, MIN_SAVING, type InstructionsToCheck, type Offer } from './offer';
import type { Namer, Places } from './places';
import { CONVENTION_HEADING, SAFETY_HEADING } from './wording';

/** A path in a `.claude/rules` folder, or in the rules of the config folder. */
const IN_RULES_FOLDER = /[/\\]rules[/\\]/;

export const isRule = ({ file }: InstructionsToCheck): boolean =>
  file.importers.length === 0 && IN_RULES_FOLDER.test(file.path) && !/(?:CLAUDE|AGENTS)[.\w]*\.md$/.test(file.path);

/** The start-up files apart from the index, and the skills, commands and subagents' definitions. */
export const pagesOf = cached((snapshot: Snapshot) => [
  ...snapshot.startup.filter(({ layer }) => layer !== 'auto').map(instructionPage),
  ...skillCommandAndAgentPages(snapshot),
]);

/** The skills, commands, subagents and start-up files that have a file's name in them. */
export function pagesThatName({ snapshot }: CheckInput, { path }: InstructionsToCheck): MemoryPage[] {
  const name = snapshot.setup.machine.paths.basename(path);
  return pagesOf(snapshot).filter((page) => page.path !== path && page.source.includes(name));
}

function titleOf(input: CheckInput, { path, outline }: InstructionsToCheck): string {
  const first = outline.blocks.find(({ kind }) => kind === 'section');
  return [nameAsWords(input, path), ...(first?.level === 1 ? [titleOfBlock(outline, first)] : [])].join(', ');
}

const wholeFile = (doc: InstructionsToCheck) =>
  locationOf(doc, { from: bomOf(doc.source).length, to: doc.source.trimEnd().length });

function scopeOffer(input: CheckInput, doc: InstructionsToCheck, folder: string): Offer | undefined {
  const { snapshot, codebase } = input;
  const { source, outline } = doc;
  const content = contentOf(outline, outline.blocks);
  const scope = codebase && scopeOfTitle(codebase.files, titleOf(input, doc), doc.file.text);
  if (!scope || !mayLoadWithFiles(scope, doc.file.text, content)) return undefined;

  const name = snapshot.setup.label(doc.path);
  const saves = totalTokens([doc.file]);
  const frontmatter = ruleFrontmatterFor(scope.patterns);
  const hasFrontmatter = outline.bodyLine > 0;
  const at = hasFrontmatter ? (doc.offsets[1] ?? 0) : bomOf(source).length;
  const added = hasFrontmatter ? frontmatter.replaceAll('---\n', '') : `${frontmatter}\n`;
  const splice = { from: at, to: at, text: added.replaceAll('\n', lineEndOf(source)) };
  const summary = `${name} now loads only for ${scope.patterns.join(', ')}.`;
  const subject = `${name} only concerns ${scope.label}`;
  const report = {
    ...wholeFile(doc),
    subject,
    message: `${subject}. ${describeSaving('With paths', saves)}`,
    identity: name,
    cause: { key: folder, subject: 'Rules that only concern some files', noun: 'rule', fixTitle: 'Give them paths' },
    fixes: [{ ...replaceFix('Give it paths', doc, [splice], { summary, loads: doc.path }), saves }],
  };
  return { kind: 'folders', report, takes: [{ path: doc.path }] };
}

/** The path of a subagent's definition. */
const SUBAGENT_FILE = /[/\\]agents[/\\]/;

/** A rule that more subagents name than this is one that they all go by. */
const FEW_SUBAGENTS = 3;

/** Whether a title has the start of the last word of a subagent's name, as "Review rules" has of `code-reviewer`. */
function sharesStem(title: string, name: string): boolean {
  const stem = (name.split('-').at(-1) ?? '').slice(0, 6).toLowerCase();
  return stem.length === 6 && title.toLowerCase().includes(stem);
}

function subagentOffer(input: CheckInput, doc: InstructionsToCheck, newPath: () => string): Offer | undefined {
  const { setup } = input.snapshot;
  const { paths } = setup.machine;
  const pages = pagesThatName(input, doc);
  const subagents = pages.filter(({ kind, path }) => kind === 'definition' && SUBAGENT_FILE.test(path));
  const names = subagents.map(({ path }) => paths.basename(path, '.md'));
  const isNamedForAll = pages.some(({ kind, path }) => kind === 'instruction' && !IN_RULES_FOLDER.test(path));
  // A subagent only finds the file in its new place if its definition has a path that can be rewritten.
  const leadsHere = (page: MemoryPage): boolean =>
    referencesIn(setup, page, ({ path }) => path === doc.path).length > 0;
  if (names.length === 0 || names.length > FEW_SUBAGENTS || isNamedForAll || !subagents.every(leadsHere)) {
    return undefined;
  }

  const title = titleOf(input, doc);
  const content = contentOf(doc.outline, doc.outline.blocks);
  if (isAlwaysNeeded(content)) return undefined;
  // A reviewer also names the conventions that it checks, and whoever writes the code needs those.
  const namesOneOfThem = names.some((name) => doc.source.includes(name) || sharesStem(title, name));
  const isForAll = CONVENTION_HEADING.test(title) && !names.some((name) => sharesStem(title, name));
  if (isForAll || !(namesOneOfThem || isReference(content, title) || isProcedure(content, title))) return undefined;

  const name = setup.label(doc.path);
  const saves = totalTokens([doc.file]);
  const to = newPath();
  const report = {
    ...wholeFile(doc),
    subject: `${name} is for ${formatList(names)}`,
    message: `Of the subagents, only ${formatList(names)} ${names.length > 1 ? 'name' : 'names'} this rule. ${describeSaving(`As ${setup.label(to)}, where they still find it`, saves)}`,
    identity: name,
    cause: { key: 'rules', subject: 'Rules for a few subagents', noun: 'rule', fixTitle: 'Move them out of the rules' },
    fixes: [{ title: 'Move it out of the rules', saves, action: { kind: 'move-rule', path: doc.path, to } as const }],
  };
  return { kind: 'subagents', report, takes: [{ path: doc.path }] };
}

/** The offer for all of a rule, if there is one. */
export function ruleOffer(
  input: CheckInput,
  doc: InstructionsToCheck,
  places: Places,
  namer: Namer,
): Offer | undefined {
  const { setup, startup } = input.snapshot;
  const { rules, documents } = places;
  if (!isRule(doc) || rules === undefined || !setup.machine.paths.within(doc.path, rules)) return undefined;
  if (totalTokens([doc.file]) < MIN_SAVING || SAFETY_HEADING.test(titleOf(input, doc))) return undefined;
  // An import would go on loading it, and what it imports would go on loading too.
  const importsIt = (page: MemoryPage): boolean =>
    page.kind === 'instruction' &&
    referencesIn(setup, page, ({ kind, path }) => kind === 'import' && path === doc.path).length > 0;
  if (pagesThatName(input, doc).some(importsIt) || startup.some(({ importers }) => importers.includes(doc.path))) {
    return undefined;
  }
  const forFolders = scopeOffer(input, doc, rules);
  if (forFolders || documents === undefined) return forFolders;
  return subagentOffer(input, doc, () => namer.file(documents, nameAsWords(input, doc.path)));
}
