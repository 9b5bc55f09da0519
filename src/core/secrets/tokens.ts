// Tokens that are known by their own form, wherever they stand.
import { allMatches, stickyMatchAt } from './matches';
import { looksRandom, mayBeRandom } from './randomness';
import { secretlintTokenKind } from './secretlint';
import { isPlaceholder, type Secret } from './values';

/** A run of the characters that tokens are made of. Slashes are left out, since a token may be part of an address. */
const LONG_WORD = /\b\w[\w.~-]{19,}/g;

/** How the tokens of well-known services start. The rest has to look random, whatever its length. */
const PREFIXES = `sk- sk_ sk.eyJ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt-
  gloas- glcbt- glft- glsoat- glagent- GR1348941 glc_ glsa_ xoxa- xoxb- xoxc- xoxd- xoxe xoxp- xoxr- xoxs- xapp- AIza
  GOCSPX- ya29. sbp_ sb_secret_ npm_ pypi- rubygems_ CLOJARS_ dckr_pat_ dckr_oat_ hf_ api_org_ r8_ gsk_ xai- pplx-
  nvapi- lsv2_ pcsk_ tvly- dop_v1_ doo_v1_ dor_v1_ dp.pt. dp.st. dp.sa. dp.ct. hvs. hvb. hvr. fo1_ fm1a_ fm1r_ fm2_ nfp_
  HRKU- rnd_ pul- pnu_ pscale_ napi_ sntrys_ sntryu_ NRAK- NRII- dt0c01. PMAK- lin_api_ lin_oauth_ ntn_ secret_ figd_
  ATATT ATBB ATCTT SG. xkeysib- xsmtpsib- re_ key- shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- EAA FLWSECK EZAK EZTK
  shippo_ duffel_ pat-na pat-eu sl. AKCp cmVmd LTAI ABSK AGE-SECRET-KEY-1 ops_eyJ A3- sha256~ sgp_ squ_ sqp_ sqa_ phx_
  CCIPAT_ bkua_ tskey- dapi p8e- tk-us- rdme_ fio-u- APA91b eyJrIjoi`.split(/\s+/);

/** The tokens that a fixed prefix alone doesn't identify. */
const TOKEN_FORMS = [
  // A JSON Web Token.
  /^eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{10}/,
  // Discord, Telegram after its number, Airtable, Terraform, Microsoft Entra, Mailchimp and Twilio.
  /^[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27}/,
  /^AA[\w-]{32,33}$/,
  /^pat[a-zA-Z\d]{14}\.[\da-f]{40}/,
  /^[a-z\d]{14}\.atlasv1\./i,
  /^[\w.~-]{3}\dQ~[\w.~-]{30}/,
  /^[\da-f]{32}-us\d\d?$/,
  /^SK[\da-f]{32}$/,
  // A maker's prefix, and a body longer than that of an id such as `price_1Mo…`.
  /^(?!pk_|phc_|sha\d)[a-z][a-z\d]{1,11}(?:[_-][a-z\d]{1,10}){0,2}_(?=[a-z\d]*[A-Z])[A-Za-z\d]{32,}$/,
  /^[a-z]{2,12}_(?:live|prod|secret|sk|pat|key|token|api)_[A-Za-z\d]{20,}$/,
];

/** The shortest body after a prefix. */
const MIN_BODY = 16;

/** A token in base64 goes on after a plus or a slash. */
const BASE64_REST = /(?:[+/][\w+/-]*)?={0,2}/y;

/** Secretlint's rules are run on this many words of a text at most, since they only add names and rarer forms. */
const MAX_SECRETLINT_WORDS = 500;

/** The id of an AWS access key: `AKIA` or `ASIA`, and 16 capitals or digits. */
const AWS_KEY_ID = /^(?:AKIA|ASIA)[A-Z\d]{16}$/;

function hasKnownForm(word: string): boolean {
  if (AWS_KEY_ID.test(word)) return true;
  if (word.startsWith('pk_')) return false;
  const prefix = PREFIXES.find((start) => word.startsWith(start));
  const body = word.slice(prefix?.length);
  return (
    (prefix !== undefined && body.length >= MIN_BODY && mayBeRandom(body)) ||
    TOKEN_FORMS.some((form) => form.test(word))
  );
}

/** A slash and a readable name, such as `/getUpdates`. */
const PATH_SEGMENT = /^\/[a-z]{3,}(?:[A-Z][a-z]+)*(?:\/|$)/;

/** Eight hexadecimal digits, which some tokens have after their padding. */
const CHECKSUM = /^[\dA-F]{8}\b/;

/** Where a token ends whose first part ends at `offset`. A path that follows the token is no part of it. */
function endOf(text: string, offset: number): number {
  const rest = stickyMatchAt(BASE64_REST, text, offset);
  const isPath = PATH_SEGMENT.test(rest.slice(0, 40)) && !looksRandom(rest);
  if (isPath) return offset;
  const end = offset + rest.length;
  if (!rest.endsWith('=')) return end;
  const checksum = CHECKSUM.exec(text.slice(end, end + 9))?.[0] ?? '';
  return end + checksum.length;
}

/** A token in base64 with a known prefix. A plus or a slash may come too early in it for `LONG_WORD` to match. */
const BASE64_START = /\b(?:glc_|fm[12][ar]?_|sntrys_|ABSK|1\/\/0)[\w+/-]{30,}={0,2}/g;

/** A single dot at the end, which is not part of an ellipsis. */
const FINAL_FULL_STOP = /(?<!\.)\.$/;

/** A generated token has one or the other. A name such as `deploy-k8s-v2-notes.md` has neither. */
const CAPITAL_OR_LONG_RUN = /[A-Z]|[a-z\d]{16}/;

export function findApiTokens(text: string): Secret[] {
  const found: Secret[] = [];
  let lookUps = 0;
  for (const { index, 0: run } of allMatches(LONG_WORD, text)) {
    // Markdown's emphasis, and the dots of a sentence, are no part of it.
    const lead = /^_*/.exec(run)?.[0].length ?? 0;
    const word = run.slice(lead).replace(FINAL_FULL_STOP, '');
    const from = index + lead;
    if (from < (found.at(-1)?.to ?? 0) || !mayBeRandom(word.slice(4))) continue;
    const isKnown = hasKnownForm(word);
    if ((!isKnown && !CAPITAL_OR_LONG_RUN.test(word)) || isPlaceholder(word)) continue;
    const service = lookUps++ < MAX_SECRETLINT_WORDS ? secretlintTokenKind(word.slice(0, 2000)) : undefined;
    if (service === undefined && !isKnown) continue;
    found.push({ from, to: endOf(text, from + word.length), kind: service ?? 'a token' });
  }
  for (const { index, 0: token } of allMatches(BASE64_START, text)) {
    if (looksRandom(token) && !isPlaceholder(token)) {
      found.push({ from: index, to: index + token.length, kind: 'a token' });
    }
  }
  return found;
}
