// The package's `bin`. It starts the bundle of `main.ts`, which also runs by itself.
import { join } from 'node:path';
import { compiled } from '../host/state/compiled';

const [, , command = ''] = process.argv;
const { run, keep } = compiled(join(__dirname, 'commands.js'), /^[a-z]{1,10}$/.test(command) ? command : 'help');
process.on('exit', (status) => status < 2 && keep());
run();
