import { readParsed, type TextFile } from '../base/files';
import { withAgents } from './agents-md';
import { cutIndex } from './cut';
import { loadFile, loadRules, newWalk, skip, type Layer, type LoadedFile, type Walk } from './instruction-file';
import type { Reason, Skipped } from './not-loaded';
import { INDEX_NAME, machinePlaces, passedOver, placesIn, startFolders } from './places';
import { strongest } from './settings';
import type { Setup } from './setup';

/** Stands for a path where the text comes from the `claudeMd` key of managed settings. */
export const MANAGED_SETTINGS = '<managed-settings>';

/** The managed settings file whose `claudeMd` loads, and that text. */
export const managedText = ({ settings }: Setup) =>
  strongest(
    settings.filter(({ scope }) => scope === 'managed'),
    (values) => values.claudeMd,
  );

function managedSettingFile(setup: Setup): LoadedFile[] {
  const text = managedText(setup)?.value.trim();
  if (!text) return [];
  const path = MANAGED_SETTINGS;
  return [{ path, realPath: path, layer: 'managed', text, source: text, utf8: true, importers: [], origin: {} }];
}

const unscopedRules = (walk: Walk, folder: string, layer: Layer): LoadedFile[] =>
  loadRules(walk, folder, layer).filter(({ scope }) => !scope);

/** Runs `load` only to learn which files `reason` keeps out. */
function skipAllOf(walk: Walk, reason: Reason, load: (walk: Walk) => readonly LoadedFile[]): [] {
  for (const { path } of load({ ...walk, seen: new Map(walk.seen), skipped: [] })) skip(walk, path, reason);
  return [];
}

function folderFiles(walk: Walk, folder: string): LoadedFile[] {
  const { claude, rules, local } = placesIn(walk.setup, folder);
  const unlessPassedOver = (path: string, load: (walk: Walk) => LoadedFile[]): LoadedFile[] => {
    const reason = passedOver(walk.setup, folder, path);
    return reason ? skipAllOf(walk, reason, load) : load(walk);
  };
  return [
    ...claude.flatMap((path) => unlessPassedOver(path, (own) => loadFile(own, path, 'project'))),
    ...unlessPassedOver(rules, (own) => unscopedRules(own, rules, 'project')),
    ...loadFile(walk, local, 'local'),
  ];
}

function instructionFiles(walk: Walk): LoadedFile[] {
  const { setup } = walk;
  const { managed, global } = machinePlaces(setup);
  const files = withAgents(walk, [
    ...loadFile(walk, managed.claude, 'managed'),
    ...managedSettingFile(setup),
    ...unscopedRules(walk, managed.rules, 'managed'),
    ...loadFile(walk, global.claude, 'global'),
    ...unscopedRules(walk, global.rules, 'global'),
    ...startFolders(setup).flatMap((folder) => folderFiles(walk, folder)),
  ]);
  if (setup.agentsMode !== 'managed-only') return files;
  const reason = { code: 'turned-off', by: 'the instructionFiles setting "managed-only"' } as const;
  return files.flatMap((file) => (file.layer === 'managed' ? [file] : skip(walk, file.path, reason)));
}

const parseIndex = ({ text: source, utf8 }: TextFile) => ({ source, utf8, cut: cutIndex(source) });

function loadIndex(walk: Walk): LoadedFile[] {
  const { machine, autoMemory } = walk.setup;
  if (!autoMemory) return [];
  const path = machine.paths.join(autoMemory.dir, INDEX_NAME);
  if (autoMemory.offBy) return skip(walk, path, { code: 'turned-off', by: autoMemory.offBy });
  if (walk.seen.has(machine.paths.key(path))) return [];
  const read = readParsed(machine, path, parseIndex);
  if (read.kind !== 'read') return 'cause' in read ? skip(walk, path, { code: 'unreadable', cause: read.cause }) : [];
  const { cut, ...content } = read.value;
  if (!cut.text) return skip(walk, path, { code: 'empty' });
  const file = { path, realPath: machine.disk.realPath(path), layer: 'auto', text: cut.text, importers: [] } as const;
  return [{ ...file, ...content, origin: read.value, ...(cut.line !== undefined && { truncated: true }) }];
}

/** What Claude Code loads before the first prompt, in order. */
export function loadStartup(setup: Setup): { files: LoadedFile[]; skipped: Skipped[] } {
  const walk = newWalk(setup);
  const load = (own: Walk): LoadedFile[] => [...instructionFiles(own), ...loadIndex(own)];
  const files = setup.allOff ? skipAllOf(walk, { code: 'turned-off', by: setup.allOff }, load) : load(walk);
  return { files, skipped: walk.skipped };
}
