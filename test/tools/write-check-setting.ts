// Writes each check's name and help into the setting `memoryLens.disabledRules` in package.json.
import fs from 'node:fs';
import { CHECKS } from '../../src/core/checks/checks';

const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const { items } = manifest.contributes.configuration.properties['memoryLens.disabledRules'];
items.enum = CHECKS.map(({ name }) => name);
items.enumDescriptions = CHECKS.map(({ help }) => help);
fs.writeFileSync('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
