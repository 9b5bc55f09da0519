// Tokens that are known by their own form, wherever they stand.
import { matchesOf, readAt } from './matches';
import { looksRandom, mayBeRandom } from './randomness';
import { serviceOf } from './secretlint';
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

const FORMS = [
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
const MOST_LOOKED_UP = 500;

function hasKnownForm(word: string): boolean {
  if (/^(?:AKIA|ASIA)[A-Z\d]{16}$/.test(word)) return true;
  if (word.startsWith('pk_')) return false;
  const prefix = PREFIXES.find((start) => word.startsWith(start));
  const body = word.slice(prefix?.length);
  return (
    (prefix !== undefined && body.length >= MIN_BODY && mayBeRandom(body)) || FORMS.some((form) => form.test(word))
  );
}

function endOf(text: string, offset: number): number {
  const rest = readAt(BASE64_REST, text, offset);
  const isPath = /^\/[a-z]{3,}(?:[A-Z][a-z]+)*(?:\/|$)/.test(rest.slice(0, 40)) && !looksRandom(rest);
  if (isPath) return offset;
  // Some tokens end in a checksum after their padding.
  const checksum = rest.endsWith('=')
    ? /^[\dA-F]{8}\b/.exec(text.slice(offset + rest.length, offset + rest.length + 9))
    : null;
  return offset + rest.length + (checksum?.[0].length ?? 0);
}

/** A short first part of a token in base64, up to a plus or a slash. */
const BASE64_START = /\b(?:glc_|fm[12][ar]?_|sntrys_|ABSK|1\/\/0)[\w+/-]{30,}={0,2}/g;

export function findTokens(text: string): Secret[] {
  const found: Secret[] = [];
  let lookUps = 0;
  for (const { index, 0: run } of matchesOf(LONG_WORD, text)) {
    // Markdown's emphasis, and the dots of a sentence, are no part of it.
    const lead = /^_*/.exec(run)?.[0].length ?? 0;
    const word = run.slice(lead).replace(/(?<!\.)\.$/, '');
    const from = index + lead;
    if (from < (found.at(-1)?.to ?? 0) || !mayBeRandom(word.slice(4)) || isPlaceholder(word)) continue;
    const service = lookUps++ < MOST_LOOKED_UP ? serviceOf(word.slice(0, 2000)) : undefined;
    if (service === undefined && !hasKnownForm(word)) continue;
    found.push({ from, to: endOf(text, from + word.length), kind: service ?? 'a token' });
  }
  for (const { index, 0: token } of matchesOf(BASE64_START, text)) {
    if (looksRandom(token) && !isPlaceholder(token)) {
      found.push({ from: index, to: index + token.length, kind: 'a token' });
    }
  }
  return found;
}
