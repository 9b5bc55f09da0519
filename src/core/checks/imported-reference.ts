import { reportOffers } from './costs/offers';
import { defineCheck } from './shared/check';

export const importedReference = defineCheck({
  name: 'imported-reference',
  help: 'An imported log or reference that could be a link',
  severity: 'hint',
  group: 'cost',
  word: 'could be a link',
  waitsForCode: true,
  run: reportOffers('import'),
});
