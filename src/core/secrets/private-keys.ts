import type { Span } from '../base/text';
import { allMatches, stickyMatchAt } from './matches';
import { looksRandom } from './randomness';

/** The first line of a key in PEM, OpenSSH, PGP, SSH2 or OpenVPN form, or of the private part of a PuTTY file. */
const BEGIN =
  /-{4,5} ?BEGIN [A-Z\d ]{0,30}(?:PRIVATE KEY|SECRET KEY|OpenVPN Static key)[\w ]{0,10}-{4,5}|Private-Lines: \d+/g;

/** A line break as it is in a file, a quotation, a string, or strings that are joined. */
const BREAK = /(?:[\s>"'+,](?<!\w\+)|\\[rn]|\\(?=\s)){0,80}/y;
/** A header line within a key, such as `Proc-Type: 4,ENCRYPTED`. */
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment|Private-MAC): [^\r\n\\]*/y;
/** The last line of a key, such as `-----END PRIVATE KEY-----`. */
const END = /-{4,5} ?END [\w ]{1,50}-{4,5}/y;
/** A line of base64, which an ellipsis may cut short or replace. */
const BODY = /[\w+/=]+(?:\.\.\.|…)?|\.\.\.|…/y;

/** A line of this length is key material. Only the last lines of a key are shorter. */
const FULL_LINE = 20;

/** How keys start without their first line: PKCS #1, PKCS #8 and OpenSSH in base64, and PEM encoded once more. */
const BARE_KEY =
  /\b(?:MII[\w+/]{3}IBA(?:AK|DAN)|MIG[\w+/]AgEAMB|M[HC][c4]CAQ[EA]|b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTi[\w+/]{0,16}(?:UklWQVRF|SVZBVEUg|VkFURSBL))[\w+/]{20}/g;

/** Where the key whose body starts at an offset ends. A key may be cut short, and a mere mention has no body. */
function endOfKey(text: string, start: number): number | undefined {
  let end: number | undefined;
  let shortLines = 0;
  for (let at = start; shortLines < 4;) {
    const gap = stickyMatchAt(BREAK, text, at);
    at += gap.length;
    const lastLine = stickyMatchAt(END, text, at);
    if (lastLine) return end === undefined ? undefined : at + lastLine.length;
    const header = stickyMatchAt(HEADER, text, at);
    const line = header || stickyMatchAt(BODY, text, at);
    if (!line) break;
    at += line.length;
    const isPaddedLastLine = end !== undefined && line.endsWith('=');
    const isMaterial = !header && (line.length >= FULL_LINE ? looksRandom(line) : isPaddedLastLine);
    if (isMaterial) end = at;
    shortLines = isMaterial ? 0 : shortLines + 1;
  }
  return end;
}

export function findPrivateKeys(text: string): Span[] {
  const found: Span[] = [];
  for (const pattern of [BEGIN, BARE_KEY]) {
    let done = 0;
    for (const { index, 0: first } of allMatches(pattern, text)) {
      if (index < done) continue;
      const to = endOfKey(text, pattern === BEGIN ? index + first.length : index);
      if (to === undefined) continue;
      found.push({ from: index, to });
      done = to;
    }
  }
  return found;
}
