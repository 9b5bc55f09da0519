import { NOT_UTF8_MESSAGE } from '../base/files';
import { applySplices, bomOf, withoutBom, type Splice } from '../base/text';
import { readFrontmatter, yamlProblem } from '../markdown/frontmatter';
import { storesThatAreOpen } from '../model/snapshot';
import type { Store, Topic } from '../model/stores/store';
import type { FileToCheck } from './claims/files-to-check';
import { defineCheck, type CheckInput } from './shared/check';
import { forEachFile } from './shared/for-each-file';
import { pruneTopic } from './shared/pruning';
import { locationOf, openFileFix, replaceFix, type CheckReport } from './shared/report';

/**
 * A field with its value on the same line, such as `description: Use pnpm`. The key includes the colon and the space.
 */
const FIELD = /^(?<key>(?:[\w-]+|[ \t]+(?:name|description|type)):[ \t]+)(?<value>\S(?:.*\S)?)/gm;

/** The key of a field that holds free text. */
const TEXT_KEY = /^\s*(?:name|description):/;
/** An unquoted value such as `Fixes issue #12`, of which YAML drops the end as a comment. */
const HASH_IN_VALUE = /^[^"'|>].* #\S/;
/** An opening `---` and the fields under it. The group is the file's line break. */
const OPENED_FRONTMATTER = /^---[ \t]*(\r?\n)[\w-]+:.*\r?\n(?:(?:[\w-]+:|[ \t]+\S).*\r?\n)*/;

const isInvalid = (value: string): boolean => yamlProblem(`---\nkey: ${value}\n---\n`) !== undefined;

/** Puts in quotes each one-line value that YAML rejects, or cuts short at a `#`. */
function quotings(frontmatter: string, isBroken: boolean): Splice[] {
  return [...frontmatter.matchAll(FIELD)].flatMap(({ index, groups: { key = '', value = '' } = {} }) => {
    const isCutShort = TEXT_KEY.test(key) && HASH_IN_VALUE.test(value);
    const needsQuotes = isCutShort || (isBroken && isInvalid(value));
    const from = index + key.length;
    return needsQuotes ? [{ from, to: from + value.length, text: JSON.stringify(value) }] : [];
  });
}

/** Adds the closing `---`, in a file that starts like frontmatter but has none. */
function closing(source: string): Splice | undefined {
  const opened = OPENED_FRONTMATTER.exec(withoutBom(source));
  if (!opened) return undefined;
  const end = bomOf(source).length + opened[0].trimEnd().length;
  return { from: end, to: end, text: `${opened[1] ?? '\n'}---` };
}

function describeProblem(problem: string | undefined, needsQuotes: boolean): string {
  if (problem === undefined) {
    return 'YAML takes the unquoted " #" in its frontmatter for a comment, and drops the rest of the line.';
  }
  if (needsQuotes) {
    return 'Its frontmatter is not valid YAML, since a value with ": " or a leading symbol needs quotes.';
  }
  return `Its frontmatter is not valid YAML (${problem.replace(/;.*/, '')}).`;
}

function reportsIn(doc: FileToCheck, title: string): CheckReport[] {
  const { source } = doc;
  const { body, bodyLine } = readFrontmatter(source);
  const wording = { summary: `Repaired the frontmatter of "${title}".` };
  const close = bodyLine === 0 ? closing(source) : undefined;
  if (close) {
    const message = 'Its frontmatter is never closed, so its name, description and type are read as text.';
    return [{ ...locationOf(doc), subject: title, message, fixes: [replaceFix('Close it', doc, [close], wording)] }];
  }

  const problem = yamlProblem(source);
  const splices = quotings(source.slice(0, source.length - body.length), problem !== undefined);
  const needsQuotes = splices.length > 0;
  if (problem === undefined && !needsQuotes) return [];
  const fixes = [openFileFix('Edit the frontmatter')];
  if (needsQuotes && yamlProblem(applySplices(source, splices)) === undefined) {
    fixes.unshift(replaceFix('Put the value in quotes', doc, splices, wording));
  }
  return [{ ...locationOf(doc, splices[0]), subject: title, message: describeProblem(problem, needsQuotes), fixes }];
}

const findInReadableTopics = forEachFile((_, doc) =>
  doc.kind === 'topic' && doc.editable ? reportsIn(doc, doc.topic.title) : [],
);

function reportUnreadable(store: Store, topic: Topic): CheckReport {
  const { path, content, title, problem = '' } = topic;
  return {
    path,
    source: '',
    subject: title,
    message: content ? `Its frontmatter can't be checked, since ${NOT_UTF8_MESSAGE}.` : problem,
    fixes: [openFileFix('Open the topic'), pruneTopic(store, topic)],
  };
}

function findBadFrontmatter(input: CheckInput): CheckReport[] {
  const unreadable = storesThatAreOpen(input.snapshot).flatMap((store) =>
    [...store.topics.values()]
      .filter(({ problem }) => problem !== undefined)
      .map((topic) => reportUnreadable(store, topic)),
  );
  return [...findInReadableTopics(input), ...unreadable];
}

export const badFrontmatter = defineCheck({
  name: 'bad-frontmatter',
  help: 'A topic with broken frontmatter',
  severity: 'warning',
  group: 'fix',
  word: 'bad frontmatter',
  run: findBadFrontmatter,
});
