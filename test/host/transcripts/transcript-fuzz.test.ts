import fc from 'fast-check';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createDiskCache } from '../../../src/host/state/cache';
import { readTranscripts } from '../../../src/host/transcripts/transcripts';
import { noise } from '../../support/noise';
import { world } from '../../support/world';

const TRANSCRIPT = 'M/../01234567-0123-0123-0123-0123456789ab.jsonl';
const TIME = '2026-01-02T03:04:05Z';

const reading = (input, more = {}) =>
  JSON.stringify({
    type: 'assistant',
    timestamp: TIME,
    message: { content: [{ type: 'tool_use', name: 'Read', input }] },
    ...more,
  });

const junk = fc.oneof(
  noise,
  fc.json(),
  fc.jsonValue().map((value) => reading({ file_path: [value, 'x.md'] })),
  fc.jsonValue().map((value) => reading({ file_path: 'x.md' }, { message: value })),
  fc.nat(100).map((length) => reading({ file_path: 'x.md' }).slice(0, length)),
);

test('damaged rows of a transcript cost no whole one, wherever a read of it ends', async () => {
  const w = world({ [TRANSCRIPT]: '' });
  const checkOptions = { cache: createDiskCache(w.context), signal: undefined, mayRunGit: false, progress: () => {} };
  const rows = [
    ...fc.sample(junk, { seed: Number(process.env.SEED ?? 1), numRuns: 500 }),
    `${'['.repeat(1_000_000)}"tool_use", "x.md"`,
    'a'.repeat(3_000_000),
  ];
  const bytes = Buffer.from(rows.map((row, at) => `${row}\n${reading({ file_path: `${at}.md` })}\n`).join(''));
  let transcripts;
  for (let from = 0; from < bytes.length; from = from * 2 + 7) {
    fs.appendFileSync(w.at(TRANSCRIPT), bytes.subarray(from, from * 2 + 7));
    transcripts = await readTranscripts(w.look().setup, [], checkOptions);
  }
  expect(transcripts[0].files).toEqual(
    Object.fromEntries(rows.map((_, at) => [`${at}.md`, { opened: Date.parse(TIME) }])),
  );
});
