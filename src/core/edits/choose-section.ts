import { outlineOf } from '../markdown/outline';
import type { Snapshot } from '../model/snapshot';
import { Refusal, type Promotion } from '../plan/plan';
import { importedDestinationFiles, mainInstructionFile, type Destination } from './destinations';
import { DEFAULT_SECTION_TITLE, sectionsOf, type Section } from './sections';

/** The section that the user asked to put text into. It need not exist yet. */
export interface SectionChoice {
  readonly title: string;
  /** The destination or a file that it imports. By default, whichever has such a section. */
  readonly path?: string;
  /** Tells sections of one title apart. */
  readonly line?: number;
}

/** The section that text will go into: one that is `existing`, or a new one with this title. */
export interface ChosenSection {
  readonly path: string;
  /** Missing where text goes to the end of the file, under no heading of its own. */
  readonly title: string | undefined;
  /** How a new heading is written, if that is more than its title. */
  readonly heading?: string;
  readonly existing: Section | undefined;
}

/** The sections of a destination and of the files that it imports. */
export function destinationSections(snapshot: Snapshot, destination: Destination): (Section & { path: string })[] {
  const files = [
    { path: destination.path, source: destination.file?.text ?? '' },
    ...importedDestinationFiles(snapshot, destination),
  ];
  return files.flatMap(({ path, source }) => sectionsOf(outlineOf(source)).map((section) => ({ ...section, path })));
}

/** The `## ` that a user may type before a title. */
const HEADING_MARKER = /^\s*#+ /;

/** Chooses the section that the user asked for, or else the one that the last promotion used, or else a new one. */
export function chooseSection(
  snapshot: Snapshot,
  destination: Destination,
  wanted: SectionChoice | undefined,
  earlier: readonly Promotion[],
): ChosenSection {
  const sections = destinationSections(snapshot, destination);
  const main = mainInstructionFile(snapshot, destination);
  const find = ({ title, path, line }: SectionChoice) =>
    sections
      .filter(
        (section) => section.title.toLowerCase() === title.toLowerCase() && (path ?? section.path) === section.path,
      )
      .sort(
        (a, b) =>
          Number(b.block.start === line) - Number(a.block.start === line) || Number(a.generated) - Number(b.generated),
      )[0];
  const lastUsed = earlier
    .map(({ path, section }) => (section === undefined ? undefined : find({ path, title: section })))
    .find((section) => section && !section.generated);
  // A rule is about one thing, and needs no heading unless it has some.
  const fallback =
    destination.isRule && sections.length === 0 ? undefined : { title: DEFAULT_SECTION_TITLE, path: main };
  const title = wanted?.title.replace(HEADING_MARKER, '').replace(/\s+/g, ' ').trim();
  if (title === '') throw new Refusal('A section needs a title.');
  const unasked = lastUsed ? { ...lastUsed, line: lastUsed.block.start } : fallback;
  const choice = title ? { ...wanted, title } : unasked;
  const existing = choice && find(choice);
  return { path: existing?.path ?? choice?.path ?? main, title: existing?.title ?? choice?.title, existing };
}
