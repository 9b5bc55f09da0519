// Goes through a start-up file from its largest sections to its smallest, and finds the parts that could load later.
import { sectionsOf } from '../../edits/sections';
import type { Block } from '../../markdown/blocks';
import { importTargets } from '../../markdown/imports';
import { textWithoutChildren, titleOfBlock } from '../../markdown/outline';
import { findSecrets } from '../../secrets/secrets';
import type { CheckInput } from '../shared/check';
import { contentOf, isCatalogue, isLog, isProcedure, isReference, type Content } from './content';
import { originalOf } from './copies';
import { scopeOf } from './folders';
import { nameAsWords } from './imports';
import { MIN_SAVING, type InstructionsToCheck, type Offer } from './offer';
import type { Namer, Places } from './places';
import { statedTrigger, type Purpose } from './purpose';
import { isRule, pagesThatName } from './rules';
import {
  copyOffer,
  documentOffer,
  ruleMoveOffer,
  skillOffer,
  textOfPart,
  tokensOfPart,
  type Part,
} from './section-moves';
import {
  COMMANDS_HEADING,
  CONVENTION_HEADING,
  isDailyHeading,
  LOG_HEADING,
  SAFETY_HEADING,
  TASK_HEADING,
} from './wording';

/** One file, and what is needed to make offers for it. */
export interface FileToShorten {
  readonly input: CheckInput;
  readonly doc: InstructionsToCheck;
  /** The start-up files before it that stay. */
  readonly earlier: readonly InstructionsToCheck[];
  readonly places: Places;
  readonly namer: Namer;
}

/** A heading such as `Step 2` or `Option B`, which can't leave the others around it. */
const STEP_HEADING = /^\W{0,4}(?:step|phase|case|option|strategy) (?:\d|[A-Z]\b)/i;

/** What a section is, if it is only needed now and then. `titles` are its own and those above it, the innermost first. */
function purposeOf(content: Content, titles: readonly string[]): Purpose | undefined {
  const [title = ''] = titles;
  const isDaily = isDailyHeading(title);
  const isConvention = titles.some((one) => CONVENTION_HEADING.test(one));
  const isTask = TASK_HEADING.test(title) ? !CONVENTION_HEADING.test(title) : !isDaily && !isConvention;
  if (!isConvention && (!isDaily || LOG_HEADING.test(title)) && isLog(content, title)) return 'log';
  if (isTask && isProcedure(content, title)) return 'procedure';
  return !isConvention && !isDaily && isReference(content, titles.slice(0, 2).join(', ')) ? 'reference' : undefined;
}

/** Whether one of the headings under a section matches. Those of a catalogue's entries are only names. */
function hasHeading(doc: InstructionsToCheck, section: Block, heading: RegExp): boolean {
  if (isCatalogue(doc.outline, section)) return false;
  return section.children
    .filter(({ kind }) => kind === 'section')
    .some((child) => heading.test(titleOfBlock(doc.outline, child)) || hasHeading(doc, child, heading));
}

function offerForSection(file: FileToShorten, part: Part, titles: readonly string[]): Offer | undefined {
  const { input, doc, earlier, places, namer } = file;
  const { paths } = part.setup.machine;
  const [section] = part.blocks;
  const { title } = part;
  const content = contentOf(doc.outline, [section]);
  const guards = titles.some((one) => SAFETY_HEADING.test(one)) || hasHeading(doc, section, SAFETY_HEADING);
  const hasConventions = hasHeading(doc, section, CONVENTION_HEADING) || hasHeading(doc, section, COMMANDS_HEADING);
  const purpose = guards || hasConventions ? undefined : purposeOf(content, titles);

  const original = originalOf(input, doc, section, earlier, purpose !== undefined);
  if (original) return copyOffer(part, original);
  if (guards) return undefined;

  const trigger = section.children[0] && statedTrigger(textWithoutChildren(doc.outline, section.children[0]));
  if (trigger && places.documents && !content.hasSafetyRule) {
    return documentOffer(part, 'procedure', namer.file(places.documents, title), trigger);
  }
  // A rule that loses all of its text is removed, so nothing may point to it.
  const isWholeRule = isRule(doc) && doc.outline.blocks.length === 1 && doc.outline.blocks[0] === section;
  if (purpose === 'procedure' && places.skills && !(isWholeRule && pagesThatName(input, doc).length > 0)) {
    return skillOffer(part, namer.skill(places.skills, title));
  }
  const mayBeScoped = !isWholeRule && !TASK_HEADING.test(title) && purpose !== 'log';
  const scope = mayBeScoped && input.codebase && scopeOf(input.codebase.files, title, textOfPart(part), content);
  if (scope && places.rules) {
    return ruleMoveOffer(part, scope, paths.basename(namer.file(places.rules, scope.label), '.md'));
  }
  return purpose && places.documents ? documentOffer(part, purpose, namer.file(places.documents, title)) : undefined;
}

/** The lists, tables and blocks of code among a section's blocks. */
function listsAndTables(blocks: readonly Block[]): [Block, ...Block[]][] {
  const groups: [Block, ...Block[]][] = [];
  for (const [at, block] of blocks.entries()) {
    if (block.kind === 'item' && blocks[at - 1]?.kind === 'item') groups.at(-1)?.push(block);
    else if (['item', 'table', 'code'].includes(block.kind)) groups.push([block]);
  }
  return groups;
}

/** A folder tree, a list of names, a table of facts or a log can leave a section that has to stay. */
function offerForListing({ doc, places, namer }: FileToShorten, part: Part): Offer | undefined {
  const content = contentOf(doc.outline, part.blocks);
  const isTable = part.blocks[0].kind === 'table' && !isDailyHeading(part.title);
  const isListing = content.share('listing', 'log') >= 0.7;
  if (!places.documents || !(isListing || isTable) || !isReference(content, part.title)) return undefined;
  return documentOffer(part, isLog(content, '') ? 'log' : 'reference', namer.file(places.documents, part.title));
}

/** The offers for the parts of one file. No two of them overlap. */
export function sectionOffers(file: FileToShorten): Offer[] {
  const { input, doc } = file;
  const { setup } = input.snapshot;
  const { outline } = doc;
  const generated = sectionsOf(outline).filter((section) => section.generated);

  /** An import would go on loading, a secret can't be copied, and a tool would write its text back. */
  function canMove(part: Part): boolean {
    const [{ start, end }] = part.blocks;
    const text = textOfPart(part);
    const isGenerated = generated.some(({ block }) => block.start < end && start < block.end);
    const imports = input.snapshot.startup.some(({ importers }) => importers.includes(doc.path));
    return !isGenerated && !(imports && importTargets(text).length > 0) && findSecrets(text).length === 0;
  }

  function worthwhile(part: Part, find: () => Offer | undefined): Offer[] {
    const offer = canMove(part) ? find() : undefined;
    return offer && (offer.report.fixes[0]?.saves ?? 0) >= MIN_SAVING ? [offer] : [];
  }

  function offersIn(blocks: readonly Block[], above: readonly string[]): Offer[] {
    const [around = nameAsWords(input, doc.path)] = above;
    const isStanding = above.some((title) => SAFETY_HEADING.test(title) || CONVENTION_HEADING.test(title));
    const listings = (isStanding ? [] : listsAndTables(blocks))
      .map((group): Part => ({ setup, doc, blocks: group, title: around }))
      .filter((part) => tokensOfPart(part) >= MIN_SAVING)
      .flatMap((part) => worthwhile(part, () => offerForListing(file, part)));

    const sections = blocks.flatMap((section): Offer[] => {
      if (section.kind !== 'section') return [];
      const part: Part = { setup, doc, blocks: [section], title: titleOfBlock(outline, section) };
      if (tokensOfPart(part) < MIN_SAVING || STEP_HEADING.test(part.title)) return [];
      const titles = [part.title, ...above];
      const whole = worthwhile(part, () => offerForSection(file, part, titles));
      return whole.length > 0 ? whole : offersIn(section.children, titles);
    });
    return [...listings, ...sections];
  }

  // A rule's title says what its text is. That of a CLAUDE.md only names the project.
  if (isRule(doc)) return offersIn(outline.blocks, [nameAsWords(input, doc.path)]);
  const title = outline.blocks.find(({ kind }) => kind === 'section');
  const top = outline.blocks.flatMap((block) => (block === title && block.level === 1 ? block.children : block));
  return offersIn(top, []);
}
