import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { decodeUtf8 } from '../base/files';
import { maskSecrets } from '../secrets/secrets';
import type { FileChange, FileContent, Plan } from './plan';

export function contentAsText(content: FileContent): string {
  if (content.kind === 'file') return decodeUtf8(content.bytes);
  return content.kind === 'link' ? `Symbolic link to ${content.target}\n` : '';
}

/** The changes to the user's files, without the archive's copies. */
export const changesToUserFiles = ({ changes }: Plan): FileChange[] => changes.filter(({ role }) => role !== 'archive');

export function unifiedDiff({ path, before, after }: Pick<FileChange, 'path' | 'before' | 'after'>): string {
  const name = (content: FileContent): string => (content.kind === 'absent' ? '/dev/null' : path);
  return createTwoFilesPatch(
    name(before),
    name(after),
    maskSecrets(contentAsText(before)),
    maskSecrets(contentAsText(after)),
    undefined,
    undefined,
    {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    },
  );
}
