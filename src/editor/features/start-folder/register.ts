import { dirname } from 'node:path';
import { QuickPickItemKind, Uri, window, workspace, type Disposable, type QuickPickItem } from 'vscode';
import { Refusal } from '../../../core/plan/plan';
import { command, forPicker } from '../../../worker/services/messages';
import type { Model } from '../../../worker/services/model';

type Choice = QuickPickItem & { readonly folder?: string };

const MANIFESTS = '**/{package.json,pyproject.toml,Cargo.toml,go.mod,pom.xml,build.gradle,build.gradle.kts}';

async function choices(model: Model): Promise<Choice[]> {
  const { start } = model.snapshot;
  const roots = workspace.workspaceFolders ?? [];
  const manifests = await workspace.findFiles(MANIFESTS, '**/{node_modules,.claude,.venv,vendor,target}/**', 500);
  const inner = [
    ...new Set([...start.folders, ...manifests.map(({ fsPath }) => dirname(fsPath)), start.folder ?? []].flat()),
  ]
    .filter(
      (folder) => workspace.getWorkspaceFolder(Uri.file(folder)) && !roots.some(({ uri }) => uri.fsPath === folder),
    )
    .sort();
  const choice = (icon: string, name: string, folder: string): Choice => ({
    label: `$(${icon}) ${forPicker(name)}`,
    description: folder === start.folder ? 'current' : '',
    folder,
  });
  return [
    ...roots.map(({ name, uri }) => choice('root-folder', name, uri.fsPath)),
    ...inner.map((folder) => choice('folder', workspace.asRelativePath(folder), folder)),
    { label: '', kind: QuickPickItemKind.Separator },
    { label: '$(folder-opened) Browse…', alwaysShow: true },
  ];
}

async function browse(): Promise<string | undefined> {
  const defaultUri = workspace.workspaceFolders?.[0]?.uri;
  const [uri] =
    (await window.showOpenDialog({
      canSelectFiles: false,
      canSelectFolders: true,
      defaultUri,
      openLabel: 'Start Here',
    })) ?? [];
  if (uri && !workspace.getWorkspaceFolder(uri)) {
    throw new Refusal(`${uri.fsPath} is outside the workspace. Add it to the workspace first.`);
  }
  return uri?.fsPath;
}

export const registerStartFolder = (model: Model): Disposable =>
  command('chooseStartFolder', async () => {
    const picked = await window.showQuickPick(choices(model), {
      placeHolder: 'Select the folder that Claude Code starts in',
    });
    const folder = picked && (picked.folder ?? (await browse()));
    if (folder) await model.startIn(folder);
  });
