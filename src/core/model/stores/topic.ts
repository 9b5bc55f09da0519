import { cached } from '../../base/cache';
import { readParsed, type TextFile } from '../../base/files';
import type { Machine } from '../../base/machine';
import { readFrontmatter, singleWordField, yamlProblem } from '../../markdown/frontmatter';

/** The types that Claude Code writes, and what each is for. */
export const TOPIC_TYPES: ReadonlyMap<string, string> = new Map([
  ['feedback', 'how Claude should work'],
  ['user', 'who you are'],
  ['project', "facts that the code doesn't show"],
  ['reference', 'where to find things'],
]);

/** What a topic's own file says. Its body is kept as text and parsed only on request. */
export interface TopicFile {
  readonly path: string;
  readonly name: string | undefined;
  readonly description: string | undefined;
  readonly type: string | undefined;
  /** When its frontmatter says it was last changed, or else the file's time. */
  readonly modified: number | undefined;
  /** The conversation that its frontmatter says it came from. */
  readonly session: string | undefined;
  /** Missing when the file can't be read. */
  readonly content: (TextFile & { readonly body: string; readonly bodyLine: number }) | undefined;
  /** A whole sentence on why the file can't be read as it is. */
  readonly problem: string | undefined;
}

function parseTopic(file: TextFile) {
  const frontmatter = readFrontmatter(file.text);
  const { fields, body, bodyLine } = frontmatter;
  return {
    name: fields.get('name') || undefined,
    description: fields.get('description') || undefined,
    type: singleWordField(frontmatter, 'metadata.type') ?? singleWordField(frontmatter, 'type'),
    modified: Date.parse(fields.get('metadata.modified') ?? fields.get('modified') ?? '') || undefined,
    session: fields.get('metadata.originSessionId') ?? fields.get('originSessionId'),
    content: { body, bodyLine, ...file },
    problem: file.utf8 ? undefined : 'It is not valid UTF-8, so some characters are shown wrongly. Save it as UTF-8.',
  };
}

export const unreadableTopic = (path: string, cause: string): TopicFile => ({
  path,
  name: undefined,
  description: undefined,
  type: undefined,
  modified: undefined,
  session: undefined,
  content: undefined,
  problem: `It can't be read: ${cause}.`,
});

const topicFileOf = cached((parsed: ReturnType<typeof parseTopic>, path: string, modified: number): TopicFile => ({
  path,
  ...parsed,
  modified,
}));

/** Gives the same object until the file or its time changes, and the same `content` until its bytes do. */
export function readTopic(machine: Machine, path: string): TopicFile {
  const read = readParsed(machine, path, parseTopic);
  if (read.kind !== 'read') return unreadableTopic(path, 'cause' in read ? read.cause : 'it no longer exists');
  const { value, modified } = read;
  return topicFileOf(value, path, value.modified ?? modified);
}

/** A whole sentence on what is wrong with a topic's file, its YAML included. */
export function topicFileProblem({ problem, content }: TopicFile): string | undefined {
  const cause = problem === undefined && content && yamlProblem(content.text);
  return cause ? `Its frontmatter is not valid YAML (${cause}), so it was read line by line.` : problem;
}
