import { exists } from '../base/files';
import { listed } from '../base/words';
import { matcherOf } from '../loading/rule-scope';
import { splitFrontmatter } from '../markdown/loaded-text';
import { textAt, type Doc } from './claims/documents';
import { eachDoc } from './shared/each-doc';
import { defineCheck, type CheckInput } from './shared/check';
import { at, editFix, replaceFix, type Fix } from './shared/report';
import { pathsField } from './shared/rule-frontmatter';

const triggerOf = ({ snapshot }: CheckInput, doc: Doc) =>
  doc.kind === 'instruction' ? snapshot.onDemand.find(({ file }) => file === doc.file)?.trigger : undefined;

const findIdlePatterns = eachDoc(
  (input, doc) => {
    const { snapshot, codebase } = input;
    const { machine } = snapshot.setup;
    const { paths } = machine;
    const { folder, scope } = triggerOf(input, doc) ?? {};
    if (!scope || folder === undefined) return [];
    const prefix = codebase ? paths.slashed(paths.relative(codebase.top, folder)).replace(/.$/, '$&/') : '';
    // A global rule is for other projects too, so only a pattern that can match nowhere counts against it.
    const files =
      codebase && doc.isAboutProject
        ? prefix
          ? codebase.files.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length))
          : codebase.files
        : undefined;
    const matches = (pattern: string): boolean => {
      const fixed = pattern.replace(/(?:^|\/)[^/*?{[]*[*?{[].*/, '');
      const likeliest = files?.filter((path) => path.startsWith(fixed)) ?? [];
      // Git lists nothing in an ignored folder, where Claude can still read.
      const isUnlisted = fixed !== '' && exists(machine, paths.join(folder, fixed)) && likeliest.length === 0;
      const isMatch = matcherOf(pattern);
      return !pattern.startsWith('./') && (!files || isUnlisted || likeliest.some(isMatch) || files.some(isMatch));
    };
    const wanted = scope.patterns.filter((pattern) => !pattern.startsWith('!'));
    const idle = wanted.filter((pattern) => !matches(pattern));
    const [first] = idle;
    if (first === undefined) return [];

    const better = (pattern: string): string | undefined =>
      [pattern.replace(/^\.\//, ''), pattern.replace(/^(?:\.?\/)?/, '**/')].find((one) => matches(one));
    const field = pathsField(doc.source, 'paths');
    const rewrite = (title: string, patterns: readonly string[]): Fix[] =>
      // Writing the list anew would drop its comments.
      field && doc.editable && !/\s#/.test(textAt(doc, field))
        ? [
            replaceFix(title, doc, [field.holding(patterns)], {
              summary: `Changed the paths of ${snapshot.setup.label(doc.path)}.`,
              loads: doc.path,
            }),
          ]
        : [];
    const isDead = idle.length === wanted.length;
    const from = doc.source.indexOf(first, doc.source.indexOf(splitFrontmatter(doc.source).frontmatter ?? ''));
    const reason = first.startsWith('./')
      ? 'A pattern that starts with ./ matches nothing'
      : `No file matches ${listed(idle)}`;
    return [
      {
        ...at(doc, from < 0 ? undefined : { from, to: from + first.length }),
        subject: first,
        message: `${reason}${isDead ? ', so this rule never loads' : ''}.`,
        isHint: !isDead && !first.startsWith('./'),
        identity: idle.join(),
        fixes: [
          ...(idle.every(better)
            ? rewrite(
                `Use ${listed(idle.flatMap((pattern) => better(pattern) ?? []))}`,
                scope.patterns.map((pattern) => (idle.includes(pattern) ? (better(pattern) ?? pattern) : pattern)),
              )
            : []),
          editFix('Edit the paths'),
          ...rewrite(
            isDead ? 'Load it at every start' : `Remove ${listed(idle)}`,
            isDead ? [] : scope.patterns.filter((pattern) => !idle.includes(pattern)),
          ),
        ],
      },
    ];
  },
  (input, doc) => [input.codebase, doc.isAboutProject, triggerOf(input, doc)?.folder],
);

export const ruleNeverMatches = defineCheck({
  name: 'rule-never-matches',
  help: 'A rule whose paths match no file',
  severity: 'warning',
  group: 'repair',
  word: 'matches nothing',
  run: findIdlePatterns,
});
