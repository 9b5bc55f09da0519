import { NOT_UTF8 } from '../base/files';
import { splice, withoutBom, type Splice } from '../base/text';
import { readFrontmatter, yamlProblem } from '../markdown/frontmatter';
import { openStores } from '../model/snapshot';
import { eachDoc } from './shared/each-doc';
import { defineCheck, type CheckFunction } from './shared/check';
import { at, editFix, replaceFix, type Report } from './shared/report';
import { pruneTopic } from './shared/pruning';

const FIELD = /^(?<key>(?:[\w-]+|[ \t]+(?:name|description|type)):[ \t]+)(?<value>\S(?:.*\S)?)/gm;

const isInvalid = (value: string): boolean => yamlProblem(`---\nkey: ${value}\n---\n`) !== undefined;

/** The one-line values that YAML rejects, or cuts short at a `#`, each quoted whole. */
function quotings(frontmatter: string, isBroken: boolean): Splice[] {
  return [...frontmatter.matchAll(FIELD)].flatMap(({ index, groups: { key = '', value = '' } = {} }) => {
    const isCutShort = /^\s*(?:name|description):/.test(key) && /^[^"'|>].* #\S/.test(value);
    const from = index + key.length;
    return isCutShort || (isBroken && isInvalid(value))
      ? [{ from, to: from + value.length, text: JSON.stringify(value) }]
      : [];
  });
}

function frontmatterReport(path: string, source: string, title: string): Report[] {
  const [{ body, bodyLine }, problem] = [readFrontmatter(source), yamlProblem(source)];
  const file = { path, source };
  const wording = { summary: `Repaired the frontmatter of "${title}".` };
  const open =
    bodyLine === 0 ? /^---[ \t]*(\r?\n)[\w-]+:.*\r?\n(?:(?:[\w-]+:|[ \t]+\S).*\r?\n)*/.exec(withoutBom(source)) : null;
  if (open) {
    const to = source.length - withoutBom(source).length + open[0].trimEnd().length;
    const fix = replaceFix('Close it', file, [{ from: to, to, text: `${open[1] ?? '\n'}---` }], wording);
    return [
      {
        ...at(file),
        subject: title,
        message: 'Its frontmatter is never closed, so its name, description and type are read as text.',
        fixes: [fix],
      },
    ];
  }
  const splices = quotings(source.slice(0, source.length - body.length), problem !== undefined);
  const [first] = splices;
  if (problem === undefined && !first) return [];
  const isRepaired = first && yamlProblem(splice(source, splices)) === undefined;
  return [
    {
      ...at(file, first),
      subject: title,
      message:
        problem === undefined
          ? 'YAML takes the unquoted " #" in its frontmatter for a comment, and drops the rest of the line.'
          : `Its frontmatter is not valid YAML${first ? ', since a value with ": " or a leading symbol needs quotes' : ` (${problem.replace(/;.*/, '')})`}.`,
      fixes: [
        ...(isRepaired ? [replaceFix('Put the value in quotes', file, splices, wording)] : []),
        editFix('Edit the frontmatter'),
      ],
    },
  ];
}

const inReadable = eachDoc((_, doc) =>
  doc.kind === 'topic' && doc.editable ? frontmatterReport(doc.path, doc.source, doc.topic.title) : [],
);

const findBadFrontmatter: CheckFunction = (input) => [
  ...inReadable(input),
  ...openStores(input.snapshot).flatMap((store) =>
    [...store.topics.values()]
      .filter(({ problem }) => problem !== undefined)
      .map((topic): Report => {
        const { path, content, title, problem = '' } = topic;
        const message = content ? `Its frontmatter can't be checked, since ${NOT_UTF8}.` : problem;
        return {
          path,
          source: '',
          subject: title,
          message,
          fixes: [editFix('Open the topic'), pruneTopic(store, topic)],
        };
      }),
  ),
];

export const badFrontmatter = defineCheck({
  name: 'bad-frontmatter',
  help: 'A topic with broken frontmatter',
  severity: 'warning',
  group: 'repair',
  word: 'bad frontmatter',
  run: findBadFrontmatter,
});
