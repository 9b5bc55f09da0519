const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = String.raw`\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;

/** Only dates with a year, in forms that can't be read two ways. */
export const DATE = String.raw`(?:20\d\d(?:[-/._]\d\d?[-/._]\d\d?(?!\d)| ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일])?)|(?:${DAY} )?${MONTH}(?: ${DAY})?,? 20\d\d|Q[1-4],? 20\d\d)`;

/** The moment at which a day, a month or a quarter has ended everywhere on earth. */
export function endOf(date: string): number {
  const year = /20\d\d/.exec(date)?.[0] ?? '';
  const numbers = (date.replace(year, '').match(/\d+/g) ?? []).map(Number);
  const named = MONTHS.findIndex((month) => date.toLowerCase().includes(month)) + 1;
  const [month = 0, day] = /^q/i.test(date) ? [(numbers[0] ?? 0) * 3] : named ? [named, ...numbers] : numbers;
  return day === undefined ? Date.UTC(Number(year), month, 1, 12) : Date.UTC(Number(year), month - 1, day + 1, 12);
}
