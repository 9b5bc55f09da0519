// Guesses from its wording how likely a text of the user's is to matter later. The guess only orders texts.

/** Words of a standing rule, of a decision, or of having said something before. */
const LASTING = new RegExp(
  [
    String.raw`\b(?:always|never|from now on|going forward|in (?:the )?future|every time|remember|prefer|decided|decision|agreed|go(?:ing)? with|stick (?:to|with)|convention|told you|I (?:already )?said|you keep|how many times|we (?:only |don['’]t )?use)\b`,
    String.raw`\b(?:immer|nie|niemals|ab jetzt|ab sofort|entschieden|toujours|jamais|désormais|décidé|siempre|sempre|nunca|a partir de a[gh]ora|decidi(?:mos|do)|deciso|altijd|nooit|zawsze|nigdy)(?![a-z])`,
    'всегда|никогда|запомни|решили|завжди|ніколи|دائما|أبدا|תמיד|हमेशा|कभी',
    '[总總]是|始[终終]|永[远遠]|以[后後]|一律|必[须須]|[记記]住|[决決]定|[说說][过過]|禁止',
    '必ず|常に|絶対|今後|決め|ことにし|言った|항상|반드시|절대|앞으로|결정|기로 했|말했',
  ].join('|'),
  'i',
);

/** Words that correct or forbid. */
const CORRECTING = new RegExp(
  [
    String.raw`\b(?:no|not|don['’]?t|stop|instead|rather|wrong|avoid|must|should(?:n['’]t)?)\b`,
    String.raw`\b(?:nein|nicht|keine?|statt|stattdessen|falsch|non|pas|plutôt|não|en vez|invece|niet)\b`,
    '(?<![а-я])(?:не|нет|вместо)(?![а-я])',
    '不要|不[对對是]|[别別]用|ないで|ではなく|じゃなく|違う|아니|말고|하지 ?마',
  ].join('|'),
  'i',
);

export const MOST_WEIGHT = 2;

/** 2 for what sounds like a rule or a decision, 1 for what sounds like a correction, and otherwise 0. */
export function weightOf(text: string): number {
  if (LASTING.test(text)) return MOST_WEIGHT;
  return CORRECTING.test(text) ? 1 : 0;
}

/** Between 1 and 0. The longer a message is, the more of it is likely to be pasted. */
export const brevityOf = ({ length }: string): number => 1 / (1 + length / 500);
