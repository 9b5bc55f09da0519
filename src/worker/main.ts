// The entry point of the worker, which holds the window's snapshot and runs its commands.
import { registerBudget } from './features/budget/register';
import { registerEdits } from './features/edits/register';
import { registerGraph } from './features/graph/register';
import { registerHistory } from './features/history/register';
import { registerLanguage } from './features/language/register';
import { registerMemoryView } from './features/memory-view/register';
import { registerProjects } from './features/projects/register';
import { registerReview } from './features/review/register';
import { registerSearch } from './features/search/register';
import { registerStartupText } from './features/startup-text/register';
import { registerStatusBar } from './features/status-bar/register';
import { createActiveFileTracker } from './services/active-file';
import { createChecker } from './services/checker';
import { serve } from './services/editor';
import { keepAnswer } from './services/kept-answer';
import { log } from './services/log';
import { showFailure } from './services/messages';
import { createModel } from './services/model';
import { createThread } from './services/thread';
import { createVerifier } from './ui/edits/verify';
import { createAdoptionOffers } from './ui/rows/adoption-offers';

// Node would end the thread, and with it every view. A rejection that nothing handles comes here too.
process.on('uncaughtException', showFailure);
serve({ stop: () => process.exit() });

const model = createModel();
const activeFile = createActiveFileTracker(model);

// There are two background threads, so that the checks never hold up a search.
const projectThread = createThread(model, () => false);
const machineThread = createThread(model, () => !search.holdsTexts);
const search = registerSearch(model, machineThread);

const checker = createChecker(model, projectThread);
const verifier = createVerifier(model, checker, projectThread);
const changes = keepAnswer(() => model.searched().then(() => projectThread.run('changes')));
const offers = createAdoptionOffers(model, machineThread);

registerEdits(model);
registerMemoryView({ model, activeFile, checker, offers });
registerReview({ model, checker, changes, verifier });
registerProjects(model, machineThread, offers);
registerHistory(model, machineThread, changes);
const showGraph = registerGraph({ model, activeFile, checker, verifier });
registerBudget({ model, activeFile, showGraph });
registerLanguage(model, machineThread);
registerStartupText(model);
registerStatusBar(model);

const { start, setup } = model.snapshot;
log.info(`Start folder: ${start.folder ?? 'none'}. Config folder: ${setup.configDir}.`);
