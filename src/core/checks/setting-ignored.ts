import { findNodeAtLocation, parseTree, visit, type Node, type ParseError } from 'jsonc-parser';
import { readText } from '../base/files';
import { withValue } from '../base/json';
import { bomOf, splice, withoutBom, type Splice } from '../base/text';
import { problemWithSettings, type SettingsFile } from '../loading/settings';
import { customMemoryDir, type Setup } from '../loading/setup';
import type { Question } from '../plan/questions';
import { defineCheck, type CheckFunction } from './shared/check';
import { editFix, replaceFix, type Fix, type Report } from './shared/report';

const MEANT = [
  [/^(?:enable_?)?auto_?memory(?:_?enabled?)?$/i, 'autoMemoryEnabled'],
  [/^(?:auto_?)?memory_?(?:dir|directory|path)$/i, 'autoMemoryDirectory'],
  [/^claude_?md_?excludes?$/i, 'claudeMdExcludes'],
] as const;

/** The text as strict JSON: without comments and trailing commas, and otherwise as it is. */
function strict(text: string): string {
  const cuts: Splice[] = [];
  let comma: number | undefined;
  const closes = (): void => {
    if (comma !== undefined) cuts.push({ from: comma, to: comma + 1, text: '' });
    comma = undefined;
  };
  const goesOn = (): void => (comma = undefined);
  visit(
    text,
    {
      onComment: (from, length) =>
        cuts.push({ from: text.slice(0, from).trimEnd().length, to: from + length, text: '' }),
      onSeparator: (mark, offset) => (comma = mark === ',' ? offset : undefined),
      onObjectEnd: closes,
      onArrayEnd: closes,
      onObjectBegin: goesOn,
      onArrayBegin: goesOn,
      onLiteralValue: goesOn,
    },
    { allowTrailingComma: true },
  );
  return splice(text, cuts);
}

/** Ways to mend a file that is ignored whole, the least drastic first. */
function mendings(
  text: string,
  key: readonly string[] | undefined,
  node: Node | undefined,
): [title: string, text: string][] {
  if (!key) return [['Remove its comments and trailing commas', strict(text)]];
  const value: unknown = node?.value;
  const guesses =
    typeof value === 'string' ? [/^(?:true|false|\d+)$/.test(value) ? (JSON.parse(value) as unknown) : [value]] : [];
  return [
    ...guesses.map((guess): [string, string] => [`Write it as ${JSON.stringify(guess)}`, withValue(text, key, guess)]),
    [`Remove "${key.join('.')}"`, withValue(text, key, undefined)],
  ];
}

function reportsIn(setup: Setup, { path, scope, problem, values }: SettingsFile): Report[] {
  const source = readText(setup.machine, path) ?? '';
  const [bom, text, name] = [bomOf(source).length, withoutBom(source), setup.label(path)];
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  const nodeAt = (key: readonly (string | number)[]) => root && findNodeAtLocation(root, [...key]);
  const report = (
    place: { offset: number; length: number } | undefined,
    subject: string,
    message: string,
    fixes: readonly Fix[],
  ): Report => ({
    path,
    source,
    span: place && { from: bom + place.offset, to: bom + place.offset + place.length },
    subject,
    message,
    fixes: [...(scope === 'managed' ? [] : fixes), editFix('Edit the settings')],
  });
  const rewrite = (title: string, after: string, question?: Question): Fix =>
    replaceFix(title, { path, source }, [{ from: bom, to: source.length, text: after }], {
      summary: `Repaired ${name}.`,
      ...(question && { question }),
    });

  if (problem !== undefined) {
    const key = /the value of "(.*)"/.exec(problem)?.[1]?.split('.');
    const node = key && nodeAt(key);
    const mended = mendings(text, key, node).filter(([, after]) => problemWithSettings(after) === undefined);
    const question = { kind: 'enables-settings', file: name } as const;
    const effect = scope === 'managed' ? "won't start" : 'ignores this whole file';
    return [
      report(
        node ?? errors[0],
        name,
        `Claude Code ${effect}, since ${problem}.`,
        mended.map(([title, after]) => rewrite(title, after, question)),
      ),
    ];
  }

  const { autoMemoryDirectory: dir, claudeMd, claudeMdExcludes = [] } = values;
  const change = (key: readonly (string | number)[], message: string, value: string | undefined): Report =>
    report(nodeAt(key), String(key[0]), message, [
      rewrite(value === undefined ? 'Remove it' : `Use ${value}`, withValue(text, key, value)),
    ]);
  const { paths, home } = setup.machine;
  return [
    ...(dir && !customMemoryDir(setup.machine, dir)
      ? [
          change(
            ['autoMemoryDirectory'],
            'Claude Code ignores an autoMemoryDirectory that is neither absolute nor a folder under ~/.',
            undefined,
          ),
        ]
      : []),
    ...(claudeMd !== undefined && scope !== 'managed'
      ? [
          report(
            nodeAt(['claudeMd']),
            'claudeMd',
            'Claude Code reads claudeMd only from managed settings, so its text belongs in CLAUDE.md.',
            [],
          ),
        ]
      : []),
    ...(root?.children ?? []).flatMap(({ children: [key] = [] }) => {
      const written = String(key?.value);
      const meant = MEANT.find(([pattern, right]) => pattern.test(written) && !(right in values))?.[1];
      const renamed =
        key && splice(text, [{ from: key.offset, to: key.offset + key.length, text: JSON.stringify(meant) }]);
      const fixes =
        renamed && problemWithSettings(renamed) === undefined ? [rewrite(`Use ${meant ?? ''}`, renamed)] : [];
      return meant ? [report(key, written, `Claude Code has no setting ${written}; it reads ${meant}.`, fixes)] : [];
    }),
    ...claudeMdExcludes.flatMap((pattern, at) => {
      if (/^(?:\*\*|[{!/\\]|[A-Za-z]:)/.test(pattern)) return [];
      const better = pattern.startsWith('~/')
        ? paths.slashed(home) + pattern.slice(1)
        : `**/${pattern.replace(/^\.\//, '')}`;
      return [
        change(
          ['claudeMdExcludes', at],
          `Excludes are matched against absolute paths, so "${pattern}" excludes nothing.`,
          better,
        ),
      ];
    }),
  ];
}

const findIgnoredSettings: CheckFunction = ({ snapshot: { setup } }) =>
  setup.settings.flatMap((file) => reportsIn(setup, file));

export const settingIgnored = defineCheck({
  name: 'setting-ignored',
  help: 'A settings file or a memory setting that Claude Code ignores',
  severity: 'warning',
  group: 'repair',
  word: 'ignored',
  run: findIgnoredSettings,
});
