import { age } from '../base/words';
import { textAt } from './claims/documents';
import { DATE, endOf } from './shared/dates';
import { eachDoc, hourOf } from './shared/each-doc';
import { defineCheck } from './shared/check';
import { at, editFix, type Report } from './shared/report';
import { keptText } from './shared/kept-text';
import { pruneTopic, pruning } from './shared/pruning';

const WEEKDAY = String.raw`(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? \(?)?`;
const LIMIT = String.raw`until|till|(?<!\d,? )through|(?<=\b(?:no|not|never|don't)\b[^.]{0,60})before|до|deadline(?: is)?|due(?: date| by| on)?|expires?(?: on)?|ends(?: on)?|by|no later than|期限|締め?切り?|截止(?:日期)?|마감`;
const DEADLINE = new RegExp(
  String.raw`(?<![a-z-])(?:${LIMIT})[\s:：は*]*(?:the )?(?:end of )?${WEEKDAY}(${DATE})|(${DATE}) ?(?:まで|까지|之前)`,
  'gi',
);

/** "It was broken until May" tells a story, and stays true. */
const PAST =
  /\b(?:was|were|had|did(?:n't)?|used to|went|ran|stood|said|held|kept|took|meant|got|made|broke|since|from 20\d\d|(?<!\b(?:is|are|be|stays?|remains?) (?:\w+ )?)\w{3,}ed (?:\w+ )?(?:until|through|by))\b|でした|だった|ていた|었|았/i;

const findPassedDeadlines = eachDoc(
  (input, doc) => {
    const now = input.snapshot.setup.machine.now();
    return (/20\d\d/.test(doc.source) ? doc.passages : [])
      .filter(({ block }) => block.kind !== 'code')
      .flatMap((passage) =>
        passage.sentences.flatMap((sentence): Report[] => {
          const text = textAt(doc, sentence);
          const matches = /20\d\d/.test(text) && !text.includes('~~') ? [...text.matchAll(DEADLINE)] : [];
          const ends = matches.map((match) => endOf(match[1] ?? match[2] ?? ''));
          const [match] = matches;
          if (!match || ends.some((end) => !(end < now)) || PAST.test(text)) return [];
          const [from, ago] = [sentence.from + match.index, age(now - Math.max(...ends))];
          const span = { from, to: from + match[0].length };
          const prune = pruning(input, doc, passage, { statement: sentence, span });
          const identity = keptText(doc, passage, span);
          return [
            {
              ...at(doc, span),
              subject: identity,
              message: `It says "${match[0]}", which ${ago === 'today' ? 'has just passed' : `was ${ago} ago`}.`,
              identity,
              fixes: [
                // A date in its index line is too little for one click to take a whole topic.
                ...(prune && (prune.span ?? doc.kind === 'topic')
                  ? [prune.fix, editFix()]
                  : [editFix(), ...(prune ? [prune.fix] : [])]),
                ...(prune?.span && doc.kind === 'topic' ? [pruneTopic(doc.store, doc.topic)] : []),
              ],
            },
          ];
        }),
      );
  },
  (input) => [hourOf(input)],
);

export const expired = defineCheck({
  name: 'expired',
  help: 'A deadline that has passed',
  severity: 'hint',
  group: 'finished',
  word: 'expired',
  hasProseSubject: true,
  isPrunable: true,
  run: findPassedDeadlines,
});
