import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { decode } from '../base/files';
import { masked } from '../secrets/secrets';
import type { Change, Content, Plan } from './plan';

export function contentAsText(content: Content): string {
  if (content.kind === 'file') return decode(content.bytes);
  return content.kind === 'link' ? `Symbolic link to ${content.target}\n` : '';
}

/** The changes to the user's files, without the archive's copies. */
export const visibleChanges = ({ changes }: Plan): Change[] => changes.filter(({ role }) => role !== 'archive');

export function unifiedDiff({ path, before, after }: Pick<Change, 'path' | 'before' | 'after'>): string {
  const name = (content: Content): string => (content.kind === 'absent' ? '/dev/null' : path);
  return createTwoFilesPatch(
    name(before),
    name(after),
    masked(contentAsText(before)),
    masked(contentAsText(after)),
    undefined,
    undefined,
    {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    },
  );
}
