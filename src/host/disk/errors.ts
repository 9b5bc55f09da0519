const CAUSES: Readonly<Record<string, string>> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than this system allows',
  ELOOP: 'its symbolic links form a loop',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is not a folder',
  ENOENT: 'it no longer exists',
  EBUSY: 'another program is using it',
  EIO: 'the disk reported an error',
  ENAMETOOLONG: 'its name is too long',
};

export const errorCodeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** An error as words that can follow a file's name and a colon. */
export const describeErrorCause = (error: unknown): string =>
  CAUSES[errorCodeOf(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
