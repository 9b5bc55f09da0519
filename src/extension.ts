export { activate, deactivate } from './editor/wiring';
