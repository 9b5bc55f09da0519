import { reportOffers } from './costs/offers';
import { defineCheck } from './shared/check';

export const referenceSection = defineCheck({
  name: 'reference-section',
  help: 'A log or reference in an instruction file that could be a linked file',
  severity: 'hint',
  group: 'cost',
  word: 'could be a link',
  waitsForCode: true,
  run: reportOffers('reference'),
});
