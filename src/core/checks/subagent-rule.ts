import { reportOffers } from './costs/offers';
import { defineCheck } from './shared/check';

export const subagentRule = defineCheck({
  name: 'subagent-rule',
  help: 'A rule that loads for everyone, but is for a few subagents',
  severity: 'hint',
  group: 'cost',
  word: 'for subagents',
  waitsForCode: true,
  run: reportOffers('subagents'),
});
