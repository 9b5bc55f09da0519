// Passwords that a command takes without naming them.
import type { Span } from '../base/text';
import { allMatches } from './matches';
import { fullSpanOfCandidate, secretCandidateAt } from './read-value';
import { isCredential } from './values';

/** A flag that may give a password: `-p`, `-P`, `-a`, `-w`, `-k`, or the `-u name:` of curl and others. */
const FLAG = / -(?:[pP] ?|[awk] |(?:[uUa]|-(?:proxy-)?user|-auth)[ =]?["']?[\w.@\\-]{0,60}[:%])/g;

/** After these programs the flag is sure to give a password. After `mkdir` or `git log` it gives something else. */
const TAKES_PASSWORD =
  /\b(?:mysql\w*|mariadb\w*|mongo\w*|sshpass|redis-cli|sqlcmd|bcp|ldap\w+|login|curl|http|smbclient|zip|unzip|7z|mosquitto_\w+|ipmitool|cqlsh)\b[^|;\n]*$/;

export function findPasswordsInCommands(text: string): Span[] {
  const found: Span[] = [];
  for (const { index, 0: flag } of allMatches(FLAG, text)) {
    if (index < (found.at(-1)?.to ?? 0)) continue;
    const value = secretCandidateAt(text, index + flag.length);
    const isSure = TAKES_PASSWORD.test(text.slice(Math.max(0, index - 160), index));
    if (isCredential(value.text, 'password', isSure ? 'stated' : 'nearby')) {
      found.push(fullSpanOfCandidate(text, value));
    }
  }
  return found;
}
