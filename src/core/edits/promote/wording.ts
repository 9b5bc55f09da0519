// Tells from its wording whether a text is a rule, an account of the past, or only a label.
import { withoutCodeAndQuotes } from '../personal-data';

const anyOf = (flags: string, ...patterns: string[]): RegExp => new RegExp(patterns.join('|'), flags);

/** Words of obligation and prohibition, a line for each language or two. */
const OBLIGATION = anyOf(
  'iu',
  String.raw`\b(?:must|should(?:n['’]t)?|ha(?:s|ve) to|needs? to|forbidden|mandatory|prohibited|banned|not allowed)\b`,
  String.raw`(?<!\p{L})(?:immer|nie(?:mals)?|muss|müssen|soll(?:te|en)?|toujours|jamais|doit|doivent|faut|éviter|utiliser)(?!\p{L})`,
  String.raw`(?<!\p{L})(?:siempre|sempre|nunca|de[bv]e[mn]?|evit(?:ar|e)|usar|preferir|obrigatóri[oa]|obligatori[oa]|proh?ibid[oa]s?|mai)(?!\p{L})`,
  String.raw`(?<!\p{L})(?:всегда|никогда|нельзя|долж(?:ен|н[аоы])|нужно|завжди|ніколи|zawsze|nigdy|vždy|nikdy|mus[ií])(?!\p{L})`,
  '必[须須]|[务務]必|禁止|不要|不得|不能|不可|[始总總][终終是]|一律|避免|[应應][该該当當]|[优優]先|勿',
  '必ず|常に|べき|ないで|ください|(?:こと|[すえ]る|使う|しない)(?:。|$)',
  '항상|반드시|절대|금지|[아어여해]야 |[을할말] 것|[는한린둔본쓴낸준]다',
);

/** The verbs that instructions most often start with. */
const COMMON_VERBS = [
  'add apply ask assume avoid build call check choose commit confirm create default define delete describe document edit',
  'ensure explain fix follow give go implement import include keep leave let list look make mark mention merge move name',
  'omit open pass pick prefer present propose push put read record remove reply report respond return run save say search',
  'send set show skip split start stay stop store suggest take tell test treat try update use validate verify wait wrap write',
]
  .join(' ')
  .replaceAll(' ', '|');

/** The start of a text, a sentence, a clause or a list item, with any marks of emphasis. */
const CLAUSE_START = String.raw`(?:^|[.,;:!—–→)-][*_]{0,2}\s)\s{0,9}[*_]{0,2}(?:(?:then|also|first|just|only|please) )?`;

/** What follows "Test" or "Build" where it is a noun, as in "Test data is kept" or "Build: slow". */
const AS_NOUN = String.raw`(?:[\w-]{1,30} )?(?:is|are|was|were|has|of)\b`;

/** The words that can stand before "the" at the start of a clause without being a verb. */
const NO_VERB = [
  'about above across after against all also although among and as at because before behind below between both but by',
  'despite during either else even except for from half hence here how however if in inside instead into just later like',
  'maybe near neither nor not now of often on once only or otherwise outside over per since so still than that then there',
  'therefore though through to today under unless unlike until via what when whenever where whether which while why with',
  'within without yet x',
]
  .join(' ')
  .replaceAll(' ', '|');

/** A clause that gives an order, such as "Use pnpm" or "…, never push". */
const ORDER = anyOf(
  'i',
  String.raw`${CLAUSE_START}(?:always|never|do not|don['’]t)\b`,
  String.raw`${CLAUSE_START}(?:re-?)?(?:${COMMON_VERBS})[*_]{0,2} (?!${AS_NOUN})`,
  // Spanish, Portuguese and French give orders in the infinitive, as in "Revisar los cambios".
  String.raw`${CLAUSE_START}(?:no |não |ne pas )?[a-z]{3,15}[aei]r (?:el|l[ae]s?|los|una?|une|uma?|os?|en|em) `,
  // Any other verb shows by its plain form and the object after it, as in "Squash the commits".
  String.raw`${CLAUSE_START}(?!(?:${NO_VERB}) )[a-z]{3,15}(?<!s|ed|ing|ly) (?:the|every|each) `,
);

/** Whether a text tells its reader what to do. In a language that isn't listed here, it is never taken to. */
export function isRule(text: string): boolean {
  const plain = withoutCodeAndQuotes(text);
  return ORDER.test(plain) || OBLIGATION.test(plain);
}

/** Words that set a condition or make an exception. */
const LIMIT = anyOf(
  'iu',
  String.raw`\b(?:if|when(?:ever)?|unless|until|only|except|never|cannot)\b|^\W{0,4}not?\b`,
  String.raw`(?<!\p{L})(?:s[ie]|solo|só|apenas|salvo|exceto|sauf|nur|wenn|außer|если|только|кроме|якщо|лише)(?!\p{L})`,
  '如果|除非|[仅僅只]|場合|のみ|以外|경우|때만',
);

/** Whether a text limits a rule, so that leaving it out could make the rule wrong. */
export const hasLimit = (text: string): boolean => LIMIT.test(withoutCodeAndQuotes(text));

/** A day's date, a time such as "this session", or a reference to a commit or a pull request. */
const OCCASION = anyOf(
  'iu',
  String.raw`\b20\d\d[-/.]\d\d?[-/.]\d\d?|20\d\d ?[年년]|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6} 20\d\d`,
  String.raw`\b(?:(?:this|that|last) session|yesterday|last (?:week|time)|(?:in|during|as of) (?:PR|round|sprint|commit)[ -]#?\d)`,
);

const IRREGULAR_PAST = 'got|ran|found|made|saw|wrote|broke|spent|said|told|took|went|came|gave|caught|lost|became|sent';

/** A verb in the past tense. One in "-ed" shows by its subject or its object, since "the cached file" is no such verb. */
const PAST_TENSE = anyOf(
  'iu',
  String.raw`\b(?:was|were|had|did)(?:n['’]t)?\b|\bha(?:s|ve) been (?:found|\w{2,20}ed)\b|(?<!\b(?:is|are|be) )\bused to (?:be|have)\b`,
  String.raw`\b(?:I|we|he|she|they|user|operator|both|previously)(?: \w{2,20}ly)? (?:${IRREGULAR_PAST}|\w{2,20}(?<!e)ed)\b`,
  String.raw`(?<!\b(?:is|are|be|been|being|has|have|gets?|not|and|or)(?: \w{2,20}ly)? )\b(?:${IRREGULAR_PAST}|[a-z]{2,20}(?<!e)ed) (?:an?|the|me|us|\d{1,9}) `,
  // A note of where a fact comes from has no subject, as in "Verified on staging".
  String.raw`^\W{0,4}(?:confirmed|verified|found|discovered|observed|learned|recorded|surfaced|proved|fixed)(?::| (?:\w{1,20} )?(?:by|via|at|in|on|as|during|while)\b)`,
  String.raw`\b(?:ran|wrote|broke|took|went|gave|became|caused|resulted in|led to|turned out|happened)\b(?! by)`,
  '(?:[しれっいん][ただ]|済み?)(?:。|$)|で(?:発見|確認|指摘)(?:され|済|。)|[았었했였됐]다',
  String.raw`(?<!\p{L})(?:foi|foram|pediu|fue|fueron|pidió|wurden?|был[аои]?|бул[аои]|попроси[лв])(?!\p{L})`,
);

/** A clause that says when a rule holds or what it is about. Its past tense, as in "if the build failed", tells no story. */
const SUBORDINATE_CLAUSE =
  /\b(?:if|when(?:ever)?|unless|until|once|after|before|whether|what(?:ever)?|that|which|who|how|why|where|than)\b[^,;:—.]{0,200}/gi;

/** Whether a text says what happened, which a date alone doesn't. */
export const isInPastTense = (text: string): boolean =>
  PAST_TENSE.test(withoutCodeAndQuotes(text).replace(/\s+/g, ' ').replace(SUBORDINATE_CLAUSE, ''));

/** Whether a text tells of something that once happened. */
export const isAccountOfPast = (text: string): boolean =>
  OCCASION.test(withoutCodeAndQuotes(text)) || isInPastTense(text);

/** Nouns for a kind of text, which name what a topic holds without saying it. */
const KINDS_OF_TEXT =
  'notes|rules|conventions|patterns|guidelines|preferences|standards|practices|pitfalls|gotchas|lessons|tips|overview|summary|guide|checklist|requirements';

/** "How to convert…", "Notes on…" or "Git conventions for this project". */
const LABEL = anyOf(
  'i',
  String.raw`^\W{0,9}(?:how|what|where|why|which|when to|about)\b`,
  String.raw`^(?:[^\s,.;:]{1,30} ){0,3}(?:${KINDS_OF_TEXT})(?:$|[,.:]| (?:for|on|about|of|from|and|that|[—–-]) )`,
);

/** Whether a text only says what a topic is about. */
export const isLabel = (text: string): boolean => LABEL.test(text);
