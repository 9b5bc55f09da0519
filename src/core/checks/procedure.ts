import { reportOffers } from './costs/offers';
import { defineCheck } from './shared/check';

export const procedure = defineCheck({
  name: 'procedure',
  help: 'The steps of an occasional task, which could be a skill',
  severity: 'hint',
  group: 'cost',
  word: 'procedure',
  waitsForCode: true,
  hasUnsureHints: true,
  run: reportOffers('procedure'),
});
