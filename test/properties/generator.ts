// Seeded memory in the shapes that people really have. Each `§` becomes a word that stands nowhere else.
import { seeded } from '../support/seeded';

export const HOME = '/home/dev';
export const REPO = `${HOME}/shop`;
export const MEMORY = `${HOME}/.claude/projects/-home-dev-shop/memory`;
export const OLD_MEMORY = `${HOME}/.claude/projects/-home-dev-old/memory`;
export const BOT_MEMORY = `${REPO}/.claude/agent-memory/bot`;

/** One sentence of generated text, with any reference in it. */
export const SENTENCE = /(?:Use|Never|See) w\d+w.*?(?:\.(?=\s|$))|w\d+wを使う。|(?:Owner|Port): w\d+w/g;

const PROSE = [
  'Use § for §.',
  'Use § first. Never § twice. Use § last.',
  'Use § on one line.\nNever § on the next.',
  '§を使う。§を使う。',
  'Use § here.\n**Why:** Use § daily. Never § alone.\n**How to apply:** Use § now.',
  '**Why:** Use § daily.',
  'Owner: §\nPort: §',
  '- Use § now.',
  '- Use § now. Never § later.\n- Use § too.',
  '* Use § now.\n* Use § too,\n  and § as well.',
  '- Use § now.\n  - Use § below.\n    - Use § deeper.\n  - Never § below.',
  '- For §:\n  - Use § below.',
  '1. Use § first.\n2. Use § next.\n   - Use § below.\n3. Use § last.\n\nUse § then.',
  'Steps for §:\n\n1. Use § first.\n2. Use § next.\n\nUse § then.',
  'Use § often. Rules for §:\n- Use § now.',
  'Run for §:\n\n```sh\n§ --all\n\n# §\n```',
  '```\n§\n```',
  '| Key § | Value |\n|---|---|\n| § | § |\n| § | 値 |',
  '| Key § | Value |\n|---|---|\n| § | one |',
  '> Use § quoted. Never § aloud.',
  '## Part §\n\nUse § here.',
  '## Part §\n- Use § here.',
  '## Part §\n\n### Detail §\n\n- Use § here.\n- Use § there.',
];

const FRONTMATTER = [
  (name) => `---\nname: ${name}\ndescription: "About §: all"\nmetadata:\n  type: feedback\n---\n\n`,
  (name) => `---\nname: ${name}\ndescription: About §\nmetadata:\n  type: project\n---\n\n# Title §\n\n`,
  (name) => `---\nname: Notes on ${name}\ndescription: About §\ntype: reference\n---\n`,
  (name) => `---\nname: ${name}\ndescription: About §: loose #34\ntype: user\n---\n\n`,
  () => '',
];

const LONG_INDEX_TEXT = `§ is the short part. ${'And § goes on about 長い説明 at some length. '.repeat(5).trim()}`;

const INDEX_LINES = [
  (file) => `- [§](${file}) — §`,
  (file) => `- [§](${file}) — §`,
  (file) => `- 🔥 **[§](./${file})** -- §`,
  (file) => `- [§ [draft]](${file}) — §\n  and §`,
  (file) => `- [§](${file}) — ${LONG_INDEX_TEXT}`,
  (file) => `- [§](${file}) — §\n  - Use § below.`,
  (file) => `- For §:\n  - [§](${file}) — §`,
  (file) => `## Part §\n- [§](${file}) — §`,
  (file) => `Topics on §:\n- [§](${file}) — §`,
  (file) => `| Topic § | About |\n|---|---|\n| [§](${file}) | § |`,
];

const SHARED_LINES = [
  (one, two) => `- [§](${one}) — § · [§](${two}) — §`,
  (one, two) => `| Topic § | About |\n|---|---|\n| [§](${one}) | § |\n| [§](${two}) | § |`,
  (one, two) => `1. [§](${one}) — §\n2. [§](${two}) — §\n\nUse § then.`,
];

/** Files by absolute path. With `isCut`, the index of auto memory reaches the cut. */
export function generate(seed, { isCut = false } = {}) {
  const random = seeded(Math.imul(seed, 2654435761));
  const pick = (items) => items[Math.floor(random() * items.length)];
  const some = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);
  const shuffled = (items) =>
    items
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  let words = 0;

  function file(head, pieces) {
    const isItem = (piece) => piece?.startsWith('- ');
    const gap = (at) => (isItem(pieces[at].split('\n').at(-1)) && isItem(pieces[at + 1]) ? '\n' : '\n\n');
    const text = (head + pieces.map((piece, at) => piece + gap(at)).join('')).replaceAll('§', () => `w${words++}w`);
    const saved = text.trimEnd() + pick(['\n', '\n', '\n', '']);
    return pick(['', '', '', '\uFEFF']) + saved.replaceAll('\n', pick(['\n', '\n', '\r\n']));
  }

  function mention(target, isInStore) {
    const label = `ref${Math.floor(random() * 2)}-${target.replace(/\W/g, '')}`;
    const stem = target.replace(/^.*\/|\.md$/g, '');
    return pick([
      `See § in [the notes](${target}) too.`,
      `- See § in [the notes](${target}#top) too. Use § anyway.`,
      `See § in [the notes][${label}] too.\n\n[${label}]: ${target}`,
      `See § in \`${target}\` too.`,
      ...(isInStore ? [`See § in ${target} too.`, `See § in [[${stem}]] too.`, `- See § in [[${stem}|it]] too.`] : []),
    ]);
  }

  const prose = (most, targets, isInStore = false) =>
    some(most, () => (targets.length > 0 && random() < 0.3 ? mention(pick(targets), isInStore) : pick(PROSE)));

  function store(dir, names, filler = []) {
    const topics = names.map((name) => {
      const others = names.filter((other) => other !== name).map((other) => (name.includes('/') ? '../' : '') + other);
      const head = pick(FRONTMATTER)(name.replace(/^.*\/|\.md$/g, ''));
      return [`${dir}/${name}`, file(head, prose(3, others, true))];
    });
    const listed = shuffled(names).filter(() => random() < 0.9);
    const shared = listed.length > 1 && random() < 0.4 ? [pick(SHARED_LINES)(listed.pop(), listed.pop())] : [];
    const pieces = shuffled([...shared, ...listed.map((name) => pick(INDEX_LINES)(name)), ...prose(3, names, true)]);
    pieces.splice(Math.floor(random() * pieces.length), 0, ...filler);
    return { ...Object.fromEntries(topics), [`${dir}/MEMORY.md`]: file(pick(['', '# Memory §\n\n']), pieces) };
  }

  const filler = isCut ? Array.from({ length: 180 + Math.floor(random() * 15) }, () => '- Use § now.') : [];
  const toBot = (up) => [`${up}agent-memory/bot/alpha.md`, `${up}agent-memory/bot/omega.md`];
  const imports = ['See § in @docs/guide.md too.', '- See § in @.claude/agent-memory/bot/omega.md too.'];
  const definition = (fields, up) => file(`---\n${fields}description: About §\n---\n\n`, [mention(pick(toBot(up)))]);
  return {
    ...store(MEMORY, ['alpha.md', 'feedback_beta.md', '記録.md', 'sub/delta.md'], filler),
    [`${MEMORY}/unlisted.md`]: file(pick(FRONTMATTER)('unlisted'), prose(2, [])),
    ...store(BOT_MEMORY, ['alpha.md', 'omega.md']),
    ...store(OLD_MEMORY, ['alpha.md', 'gamma.md']),
    [`${REPO}/CLAUDE.md`]: file(
      pick(['', '# Shop §\n\n']),
      shuffled([...prose(4, toBot('.claude/')), ...imports.filter(() => random() < 0.3)]),
    ),
    [`${REPO}/docs/guide.md`]: file('', prose(2, [])),
    [`${REPO}/.claude/rules/api.md`]: file('---\npaths:\n  - "src/api/**"\n---\n\n', prose(3, toBot('../'))),
    [`${REPO}/.claude/skills/ship/SKILL.md`]: definition('name: ship\n', '../../'),
    [`${REPO}/.claude/commands/go.md`]: definition('', '../'),
    [`${REPO}/.claude/agents/bot.md`]: definition('name: bot\nmemory: project\n', '../'),
    [`${HOME}/.claude/CLAUDE.md`]: file('', prose(2, [])),
  };
}
