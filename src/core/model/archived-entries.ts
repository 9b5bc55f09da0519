import * as v from 'valibot';
import { listFolderSorted, readParsed, type TextFile } from '../base/files';
import type { Machine } from '../base/machine';
import { jsonParser } from '../base/stored-json';
import { readFrontmatter, singleWordField } from '../markdown/frontmatter';

const optionalText = v.optional(v.string());

/** Where an archived entry came from. Stored as JSON beside its Markdown. */
const originSchema = v.object({
  /** An `index` is the whole of one, from a store that was archived or adopted. */
  kind: v.picklist(['topic', 'note', 'instruction', 'index']),
  title: v.string(),
  /** The topic's file, or the file that held the note or instruction. */
  path: v.string(),
  store: optionalText,
  /** The line that it stood on, counted from 1. For a topic, this is its index line. */
  line: v.optional(v.number()),
  /** The heading that it, or its index line, stood under. */
  section: optionalText,
  /** All the headings that it stood under, the outermost first. */
  headings: v.optional(v.array(v.object({ title: v.string(), level: v.number() }))),
  indexLines: v.optional(v.array(v.string())),
  /** The topic whose list had those lines, if it wasn't the index. */
  listedIn: optionalText,
  /** The sentence that introduced it. */
  leadIn: optionalText,
  /** The items that it was nested in, the outermost first. */
  items: v.optional(v.array(v.object({ hash: v.number(), leadIn: optionalText }))),
  /** For a part of a paragraph: the hashes of the sentences on each side, the nearest first. */
  sentences: v.optional(
    v.object({
      before: v.array(v.number()),
      after: v.array(v.number()),
      spaceBefore: optionalText,
      spaceAfter: optionalText,
      /** Whether it came right after a label, which stayed for the next sentence. */
      followsLabel: v.boolean(),
    }),
  ),
  /** The links to a topic that became plain text: each as it was `written`, as `text`, and the words around that. */
  links: v.optional(
    v.array(
      v.object({ path: v.string(), written: v.string(), text: v.string(), before: v.string(), after: v.string() }),
    ),
  ),
  modified: optionalText,
  mode: v.optional(v.number()),
  /** For a topic that was a symbolic link. */
  linkTarget: optionalText,
  /** The project that it belonged to, or that was open. */
  project: optionalText,
  archived: optionalText,
});

/** Where an archived entry came from, with all that is needed to put it back there. */
export type ArchiveOrigin = v.InferOutput<typeof originSchema>;

/** An entry in the archive: a Markdown file, and a JSON record beside it that says where it came from. */
export interface ArchiveEntry {
  /** The paths of its Markdown file and of its JSON record. */
  readonly file: string;
  readonly record: string;
  /** Without a record that can be read, `path` is empty. */
  readonly origin: ArchiveOrigin;
  readonly type: string | undefined;
}

const parseOrigin = jsonParser(originSchema);

function parseType({ text: source }: TextFile): string | undefined {
  const frontmatter = readFrontmatter(source);
  return singleWordField(frontmatter, 'metadata.type') ?? singleWordField(frontmatter, 'type');
}

export const archiveFolder = ({ paths, disk, stateDir }: Machine): string =>
  disk.realPath(paths.join(stateDir, 'archive'));

export function readArchiveEntry(machine: Machine, file: string): ArchiveEntry {
  const record = file.replace(/\.md$/, '.json');
  const read = readParsed(machine, record, parseOrigin);
  const origin = (read.kind === 'read' && read.value) || {
    kind: 'note',
    title: machine.paths.basename(file, '.md'),
    path: '',
  };
  const type = origin.kind === 'topic' ? readParsed(machine, file, parseType) : undefined;
  return { file, record, origin, type: type?.kind === 'read' ? type.value : undefined };
}

export function archiveFiles(machine: Machine): string[] {
  const folder = archiveFolder(machine);
  return listFolderSorted(machine, folder).flatMap(({ name }) =>
    name.endsWith('.md') ? machine.paths.join(folder, name) : [],
  );
}

export const byLatestArchived = ({ origin: a }: ArchiveEntry, { origin: b }: ArchiveEntry): number =>
  (b.archived ?? '').localeCompare(a.archived ?? '');

export const readArchiveEntries = (machine: Machine): ArchiveEntry[] =>
  archiveFiles(machine)
    .map((file) => readArchiveEntry(machine, file))
    .sort(byLatestArchived);
