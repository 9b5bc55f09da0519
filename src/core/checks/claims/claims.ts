// What a memory says that the code could confirm: paths, scripts, names and values.
import { cached } from '../../base/cache';
import type { Span } from '../../base/text';
import { codeSpans } from '../../markdown/links';
import type { Statement } from '../../model/statements';
import { textAt, type Doc, type Passage } from './documents';

export type Runner = 'npm' | 'make' | 'just';

export interface Claim extends Span {
  readonly kind: 'path' | 'script' | 'symbol' | 'value';
  /** What to look for. For a script it is `runner:name`. */
  readonly name: string;
  /** Whether it is surely meant as one. Any other is a claim only if the code or its history knows it. */
  readonly isSure: boolean;
  readonly inCode: boolean;
  readonly passage: Passage;
  readonly sentence: Statement;
}

type Found = Pick<Claim, 'kind' | 'name' | 'isSure' | 'from' | 'to'>;

const NOT_CLAIMS = /\b[a-z][a-z\d+.-]*:\/\/\S+|\[\[[^[\]\n]*\]\]|\]\(|<!--.*?-->/gi;
const WORD = /[\w@.~/\\[\]()*{}<>$+#:-]{3,300}/g;
const EXTENSION = /[^./]\.[a-z][a-z\d]{0,7}$/i;

const USUAL_FOLDER = /^(?:src|lib|apps?|packages|crates|docs|tests?|scripts|internal|cmd)\/|\/.*\//;

const opens = (text: string, bracket: string): number => text.split(bracket).length;

/** A word without the punctuation around it, or a line number or a member after it. */
function trimmed(word: string, inCode: boolean): { path: string; at: number } {
  const lead =
    (inCode ? /^\((?![\w-]+\)\/)/ : /^(?:[*~<](?!\/)|\((?![\w-]+\)\/)|\[(?![\w.]+\]\/))+/).exec(word)?.[0] ?? '';
  let path = word.slice(lead.length).replace(/(?<=\w\w|\])(?:::?|#).*/, '');
  for (let before; before !== path;) {
    before = path;
    path = path.replace(inCode ? /[.:]$/ : /(?:[.:~>]|(?<![/*])\*+)$/, '');
    if (path.endsWith(')') && opens(path, ')') > opens(path, '(')) path = path.slice(0, -1);
    if (path.endsWith(']') && opens(path, ']') > opens(path, '[')) path = path.slice(0, -1);
  }
  return { path, at: lead.length };
}

function pathAt(word: string, from: number, inCode: boolean): Found[] {
  if (!/[/\\]|\.[^.]|file/.test(word)) return [];
  const { path: whole, at } = trimmed(word, inCode);
  // A pattern or a placeholder only claims the folder before it.
  const path = /[*{<$]/.test(whole) ? whole.replace(/(?<![^/\\])[^/\\*{<$]*[*{<$].*/, '') : whole;
  const name = path.replaceAll('\\', '/').replace(/^\.\//, '');
  const isDotFile = (inCode ? /^\.[\w.-]{3,}$|^[A-Z][a-z]+file$/ : /^\.[a-z]+[-.][\w.-]+$/).test(name);
  if (!/[a-z]/i.test(name) || !(name.includes('/') || EXTENSION.test(name) || isDotFile)) return [];
  // In prose, "terms/privacy" is more likely two words than a folder.
  if (!inCode && !EXTENSION.test(name) && !isDotFile && !USUAL_FOLDER.test(name)) return [];
  const isSure = name.includes('/') && !/^[@/]/.test(name) && (EXTENSION.test(name) || (inCode && name.endsWith('/')));
  return [{ kind: 'path', name, isSure, from: from + at, to: from + at + path.length }];
}

const FLAGS = String.raw`(?: +(?:(?:--filter|-F|--workspace|--prefix|--dir|--cwd|-C|-f|workspace) (?!-)\S+|-w (?=\S+ run)\S+|-[\w-]+(?:=\S+)?|[A-Z_]+=\S+)){0,8}`;
const COMMAND = new RegExp(
  String.raw`(?<![\w/.-])(npm|pnpm|yarn|bun|make|just)${FLAGS}( +run(?:-script)?${FLAGS})? +(\w[\w:.-]{0,100}\w|\w)(?![\w:./-]*[\w/*{<=$]|:(?!\s))`,
  'g',
);
const BUILT_IN = new Set(
  `add approve-builds audit bin cache config create dedupe deploy dlx doctor env exec fetch global help i import info init
  install licenses link list ln login ls node npm outdated pack patch pm prune publish rb rebuild remove rm root run set setup
  store uninstall unlink up update upgrade version view why workspace workspaces x`.split(/\s+/),
);

function scriptsIn(text: string, isCode: (at: number) => boolean): Found[] {
  return [...text.matchAll(COMMAND)].flatMap(({ index, 0: whole, 1: tool = '', 2: run, 3: name = '' }): Found[] => {
    const isTask = tool === 'make' || tool === 'just';
    const isOwnCommand =
      tool === 'npm'
        ? !/^(?:test|start|stop)$/.test(name)
        : BUILT_IN.has(name) || (tool === 'bun' && /^(?:test|build)$/.test(name));
    // "make sure" and "just run" are English, unless they start a command.
    const isCommand = isCode(index) && /(?:^|[`$;&|(]|\w=\S+)\s*$/.test(text.slice(0, index));
    if (isTask ? !isCommand : !run && isOwnCommand) return [];
    if (/\.[cm]?[jt]sx?$/.test(name) || (!run && !isCode(index) && !name.includes(':'))) return [];
    const isSure = isTask || Boolean(run) || name.includes(':');
    return [
      { kind: 'script', name: `${isTask ? tool : 'npm'}:${name}`, isSure, from: index, to: index + whole.length },
    ];
  });
}

const VALUE =
  /(?<![\w#&.])(?:#(?=\d*[a-f]|\d{6}\b)(?:[\da-f]{8}|[\da-f]{6}|[\da-f]{3})|\d+(?:\.\d+)?(?:px|r?em|vh|vw))\b/gi;
const NAME_CHAIN = /^(?:new |[@$])?([A-Za-z_]\w*(?:(?:\.|::|#|->)[A-Za-z_]\w*)*)(?:<.*>)?(\(.*\)|!|\??: .*| ?= ?.*)?$/;
const DASHED_NAME = /^(?:var\()?(?:\.|(?=--))(-{0,2}[a-z][a-z\d]*(?:[-_]{1,2}[a-z\d]+)+)\)?$/;
const DISTINCT = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]|^[A-Z][a-z]{3}/;

function symbolsIn(code: string, from: number): Found[] {
  const tag = /^<([A-Z]\w+)\b.*>$/.exec(code)?.[1];
  const [, chain = DASHED_NAME.exec(code)?.[1] ?? tag ?? '', call] = NAME_CHAIN.exec(code) ?? [];
  const parts = [...chain.matchAll(/(?<![\w-])[\w-]+(?!>)/g)];
  return parts
    .filter(
      ({ 0: name }, at) =>
        name.length > 3 &&
        (DISTINCT.test(name) || name.includes('-') || (call?.startsWith('(') && at === parts.length - 1)),
    )
    .map(({ 0: name, index }) => {
      const start = from + code.indexOf(chain) + index;
      return { kind: 'symbol', name, isSure: true, from: start, to: start + name.length };
    });
}

/** A file's name has the form of a member of a class. */
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|json[cl]?|md|ya?ml|toml|xml|html?|s?css|py|rs|go|cs|kts?|java|rb|sh|ps1|sql|txt|[ch](?:pp)?|csproj|sln|proto|hbs|vue|exe|dll|log|lock|png|svg)$/i;

function foundIn(sentence: string, isFenced: boolean): Found[] {
  const text = sentence.replace(NOT_CLAIMS, (match) => ' '.repeat(match.length));
  const spans = isFenced ? [] : codeSpans(text);
  const isCode = (at: number): boolean => isFenced || spans.some(({ from, to }) => from < at && at < to);
  const codes = spans.map(({ from, to }) => {
    const inner = text.slice(from, to).replace(/^`+ ?| ?(?<!`)`+$/g, '');
    return { inner, from: text.indexOf(inner, from) };
  });
  // A path with spaces or other scripts is only told from the words around it by its backticks.
  const unusual = codes.filter(
    ({ inner }) =>
      /^[^\s=(-][^\n=(,|]*$/.test(inner) && /[^ -~]|^[^/]*\/[^ ]* .*\.\w+$/.test(inner) && !/^\w+ /.test(inner),
  );
  const words = [...text.matchAll(WORD)].filter(
    ({ index }) => !unusual.some(({ from, inner }) => from <= index && index < from + inner.length),
  );
  return [
    ...unusual.flatMap(({ inner, from }) => pathAt(inner, from, true)),
    ...words.flatMap(({ index, 0: word }) => pathAt(word, index, isCode(index))),
    ...scriptsIn(text, isCode),
    ...codes.flatMap(({ inner, from }) =>
      SOURCE_FILE.test(inner.replace(/(?:::?|#).*/, '')) ? [] : symbolsIn(inner, from),
    ),
    ...[...text.matchAll(VALUE)].map(({ index, 0: value }): Found => ({
      kind: 'value',
      name: value.toLowerCase(),
      isSure: true,
      from: index,
      to: index + value.length,
    })),
  ].map((found) => ({ inCode: isCode(found.from), ...found }));
}

/** Longer than this, it is data and not a sentence. */
const MAX_SENTENCE = 5000;

function claimsInSentence(doc: Doc, passage: Passage, sentence: Statement): Claim[] {
  return foundIn(textAt(doc, sentence).slice(0, MAX_SENTENCE), sentence.kind === 'code')
    .sort((a, b) => a.from - b.from)
    .map((found) => ({
      inCode: false,
      ...found,
      passage,
      sentence,
      from: sentence.from + found.from,
      to: sentence.from + found.to,
    }));
}

/** Every claim of a file, passage by passage. They are the same objects until the file changes. */
export const claimsOf = cached(
  (doc: Doc): Claim[] =>
    doc.passages.flatMap((passage) =>
      passage.sentences.flatMap((sentence) => claimsInSentence(doc, passage, sentence)),
    ),
  (doc) => [doc.passages],
);
