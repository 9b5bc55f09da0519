import * as z from 'zod/v4';
import { count } from '../core/base/words';
import { describeSkippedChecks } from '../core/checks/findings/skipped';
import { shownTextOf } from './memory-files';
import { describeReasons } from './notes';
import { howToGoOn, offsetInput, requireOffsetWithin } from './paging';
import { defineTool, READ_ONLY } from './tool';

const TOPICS_IN_PAGE = 10;
const REASONS_FOR_TOPIC = 4;

export const doubtful = defineTool({
  name: 'doubtful',
  title: 'List topics to check',
  description:
    "Lists this project's topics that may be out of date, the likeliest first, with the reasons that git and the code give. A reason is a lead, not proof, and other lines can be false too: read the topic and compare it with the code.",
  input: z.strictObject({ offset: offsetInput }),
  annotations: READ_ONLY,
  async run({ files, known, check }, { offset }) {
    const result = await check();
    const byPath = new Map(files.map((file) => [file.path, file]));
    const topics = result.doubtful.flatMap((topic) => {
      const file = byPath.get(topic.path);
      return file ? { topic, file } : [];
    });
    requireOffsetWithin(offset, topics.length);
    const end = offset + TOPICS_IN_PAGE;
    const total = files.filter(({ kind, isHere }) => kind === 'topic' && isHere).length;
    const proposals = files.flatMap((file) => (file.kind === 'proposal' ? file.proposal : []));
    return [
      `There is doubt about ${topics.length} of ${count(total, 'topic')}.`,
      ...howToGoOn('doubtful', end, topics.length),
      ...result.skipped.slice(0, 5).map(describeSkippedChecks),
      ...topics.slice(offset, end).flatMap(({ topic, file }) => {
        const waiting = proposals.filter(({ path }) => path === topic.path).length;
        return [
          '',
          topic.path,
          waiting > 0 ? `${topic.title} (${count(waiting, 'proposal')} waiting)` : topic.title,
          ...describeReasons(topic, shownTextOf(file, known), REASONS_FOR_TOPIC),
        ];
      }),
    ];
  },
});
