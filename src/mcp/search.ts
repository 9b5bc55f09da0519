import * as z from 'zod/v4';
import { count, joinWithDots } from '../core/base/words';
import type { SearchHit } from '../core/features/search/hit';
import { search as find } from '../core/features/search/search';
import { describeUnserved } from './notes';
import { howToGoOn, offsetInput, requireOffsetWithin } from './paging';
import { searchItemsOf } from './search-items';
import { defineTool, READ_ONLY } from './tool';

const RESULTS_IN_PAGE = 10;

const EMPTY_QUERY = 'Give two or three telling words, such as "deploy staging".';

function describeHit({ path, line, title, kind, type, project, archived, proposedBy, snippet }: SearchHit): string[] {
  const about = joinWithDots(
    project,
    proposedBy === undefined && kind,
    type,
    proposedBy === undefined ? `line ${line + 1}` : `unconfirmed, proposed by ${proposedBy}`,
    archived && 'archived, so it may no longer be true',
  );
  // The title of a note or an instruction is only the start of its text.
  return ['', path, kind === 'topic' || proposedBy !== undefined ? `${title} (${about})` : `(${about})`, snippet];
}

export const search = defineTool({
  name: 'search',
  title: 'Search memory',
  description:
    'Searches what agents have learned about this project and its user: topics, notes, instruction files, archived entries and proposals that wait. Use it before you guess, or ask the user, about a convention, a preference or an earlier decision. Each result has a path for read and propose.',
  input: z.strictObject({
    query: z
      .string({ error: EMPTY_QUERY })
      .trim()
      .min(1, EMPTY_QUERY)
      .max(1000)
      .describe('Two or three telling words, an identifier, or "a phrase". type:feedback narrows it to one type.'),
    offset: offsetInput,
  }),
  annotations: READ_ONLY,
  run(call, { query, offset }) {
    const end = offset + RESULTS_IN_PAGE;
    const { results, total, isPartial, isCut } = find(call.snapshot.setup.machine, searchItemsOf(call), query, end);
    if (total === 0) return ['Nothing found. Try fewer or other words.', ...describeUnserved(call)];
    requireOffsetWithin(offset, total);
    return [
      `${count(total, 'result')}, the best first.`,
      ...(isPartial ? ['Nothing has all of these words. These have some.'] : []),
      ...(isCut ? ['The query is too long, so its end was ignored.'] : []),
      ...howToGoOn('search', end, total),
      ...describeUnserved(call),
      ...results.slice(offset).flatMap(describeHit),
    ];
  },
});
