// What Claude or a person may write into a file between an edit and its undo.
import { isUsers, stateOf } from './run';

const ADDITIONS = [
  '- Use § now.',
  '- Use § now.',
  '  - Use § below.',
  '\nUse § here.\n',
  '\n## Part §\n\n- Use § now.\n',
  '\n```\n§\n```\n',
];

const linesOf = (text = '') => text.replace(/^\uFEFF/, '').split(/\r?\n/);

/** One addition to a file that differs between two states: at its end, beside a changed line, or anywhere. */
export function withForeignEdit(older, newer, choose, firstWord, mayEdit = (file) => file in newer.files) {
  const changed = Object.keys(newer.files).filter((file) => isUsers(file) && newer.files[file] !== older.files[file]);
  const file = choose(changed.filter(mayEdit));
  const text = newer.files[file];
  const [was, lines] = [linesOf(older.files[file]), linesOf(text)];
  const end = lines.findLastIndex(Boolean) + 1;
  const start = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  const places = Array.from({ length: Math.max(1, end - start + 1) }, (_, at) => start + at);
  const firstChange = Math.min(
    end,
    Math.max(
      start,
      lines.findIndex((line, at) => line !== was[at]),
    ),
  );
  const line = {
    end: () => Math.max(start, end),
    beside: () => Math.min(Math.max(start, end), firstChange + choose([0, 1, 2])),
    anywhere: () => choose(places, (at) => `${lines[at - 1]}${lines[at]}`),
  }[choose(['end', 'beside', 'anywhere'])]();

  const ours = [...lines.filter((one) => !was.includes(one)), ...was.filter((one) => !lines.includes(one))];
  const items = ours.filter((one) => /^- .*w\d+w/.test(one));
  const copies = items.length > 0 ? [choose(items)].flatMap((item) => [item, `\n## Part §\n\n${item}\n`]) : [];
  let words = firstWord;
  const added = choose([...ADDITIONS, ...copies]).replaceAll('§', () => `w${words++}w`);
  const edited = lines.toSpliced(line, 0, ...added.split('\n')).join(text.includes('\r\n') ? '\r\n' : '\n');
  return stateOf({ ...newer.files, [file]: (text.startsWith('\uFEFF') ? '\uFEFF' : '') + edited });
}
