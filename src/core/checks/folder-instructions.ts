import { reportOffers } from './costs/offers';
import { defineCheck } from './shared/check';

export const folderInstructions = defineCheck({
  name: 'folder-instructions',
  help: 'A section or a rule that loads at start, but only concerns some files',
  severity: 'hint',
  group: 'cost',
  word: 'for some files',
  waitsForCode: true,
  hasUnsureHints: true,
  run: reportOffers('folders'),
});
