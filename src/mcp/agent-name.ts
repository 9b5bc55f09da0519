// The name under which a client's proposals are shown. A client can call itself anything.
import { maskSecrets } from '../core/secrets/secrets';

const KNOWN_CLIENTS: readonly (readonly [clientName: RegExp, shownName: string])[] = [
  [/^claude\b/i, 'Claude'],
  [/^codex(?![a-z])/i, 'Codex'],
  [/^(?:visual studio code|vs ?code|code[ -]+(?:oss|server))\b/i, 'VS Code chat'],
];

/** A run of anything but letters and digits. Some letters, such as the Hangul fillers, can't be seen. */
const NOT_IN_NAME = /(?:[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point})+/gu;

const MAX_NAME_LENGTH = 30;

export function agentNameOf(clientName: unknown): string {
  const written = typeof clientName === 'string' ? clientName.slice(0, 1000) : '';
  const known = KNOWN_CLIENTS.find(([pattern]) => pattern.test(written));
  if (known) return known[1];
  const words = maskSecrets(written).replace(NOT_IN_NAME, ' ').trim();
  return Array.from(words).slice(0, MAX_NAME_LENGTH).join('').trim() || 'an agent';
}
