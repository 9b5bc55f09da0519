// Why a sync couldn't go on.
import { unescape } from 'node:querystring';
import { describeRemote } from '../../core/features/sync/names';
import { Refusal } from '../../core/plan/plan';
import { maskedExcerpt } from '../../core/secrets/secrets';

/** Its message names the cause and the next step, and holds no credentials. */
export class SyncFailure extends Refusal {
  constructor(
    /** After `behind`, another machine has pushed first or the clone was damaged, so the sync fetches and merges again. */
    readonly kind: 'offline' | 'behind' | 'rewritten' | 'other',
    message: string,
  ) {
    super(message);
  }
}

/** The next step where the remote has to be chosen again. */
export const SET_UP_AGAIN = 'run Set Up Sync or `memory-lens sync --remote URL` again';

/** The user name, the password and the values of the query in a URL, as typed and as a server gets them. */
function credentialsIn(remote: string): string[] {
  const [, afterScheme = ''] = remote.split('://');
  const user = afterScheme.slice(0, afterScheme.lastIndexOf('@') + 1).slice(0, -1);
  const query = afterScheme.split('?').slice(1).join('?');
  const typed = [...user.split(':'), ...query.split('&').map((pair) => pair.slice(pair.indexOf('=') + 1))];
  return typed
    .flatMap((part) => [part, unescape(part)])
    .filter((part) => part.length > 3)
    .sort((a, b) => b.length - a.length);
}

/** A terminal's colour or cursor code without its first character, or a character that isn't printed. */
const UNPRINTED = /\p{Cc}\[[\d;]*[a-z]|[\p{Cc}\p{Cf}]/giu;

/** Text from git or from the remote, made safe to show: one short line, with no credentials and no Markdown link. */
export function quoteUntrusted(remote: string, text: string): string {
  const hidden = credentialsIn(remote).reduce((rest, part) => rest.replaceAll(part, '…'), describeRemote(text));
  const plain = hidden.replace(UNPRINTED, ' ').replaceAll('](', '] (').replace(/\s+/g, ' ');
  return `"${maskedExcerpt(plain.trim(), 240)}"`;
}
