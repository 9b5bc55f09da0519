// The entry point of the worker, which holds the window's snapshot and runs its commands.
import { registerAskClaude } from './features/ask-claude/register';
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
import { registerSync } from './features/sync/register';
import { createActiveFileTracker } from './services/active-file';
import { createChecker } from './services/checker';
import { handleEditorCalls } from './services/editor';
import { trackLatestResult } from './services/latest-result';
import { log } from './services/log';
import { showFailure } from './services/messages';
import { createSnapshotModel } from './services/model';
import { trackSync } from './services/sync-tracker';
import { createBackgroundThread } from './services/thread';
import { registerPromotionFindings } from './ui/edits/promotion-findings';
import { createEntryVerifier } from './ui/edits/verify';
import { createAdoptionOffers } from './ui/rows/adoption-offers';

const model = createSnapshotModel();
const activeFile = createActiveFileTracker(model);

// There are two background threads, so that the checks never hold up a search.
const projectThread = createBackgroundThread(model, () => false);
const machineThread = createBackgroundThread(model, () => !search.holdsTexts);
const search = registerSearch(model, machineThread);

const checker = createChecker(model, projectThread);
const verifier = createEntryVerifier(model, checker, projectThread);
const changes = trackLatestResult(() => model.searched().then(() => projectThread.run('changes')));
const offers = createAdoptionOffers(model, machineThread, checker);
const sync = trackSync(model, checker, projectThread);

registerEdits(model);
registerPromotionFindings(checker);
registerMemoryView({ model, activeFile, checker, offers, sync });
registerReview({ model, checker, changes, verifier });
registerAskClaude(model);
registerProjects(model, machineThread, offers, sync);
registerHistory(model, machineThread, changes);
registerSync(model, sync);
const showGraph = registerGraph({ model, activeFile, checker, verifier });
registerBudget({ model, activeFile, showGraph });
registerLanguage(model, machineThread);
registerStartupText(model);
registerStatusBar(model);

const { start, setup } = model.snapshot;
log.info(`Start folder: ${start.folder ?? 'none'}. Config folder: ${setup.configDir}.`);

handleEditorCalls({ stop: () => process.exit() });
// From here on a fault, or a rejection that nothing handles, is reported. Node would end the thread, and every view with it.
process.on('uncaughtException', showFailure);
