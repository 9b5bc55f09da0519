import * as vscode from 'vscode';
import { log } from '../../services/log';
import type { WorkerConnection } from '../../services/worker';

/** As in `contributes.mcpServerDefinitionProviders` of package.json. */
const PROVIDER_ID = 'memoryLens.server';

/** What VS Code 1.101 added for MCP servers. Older versions and some other editors lack it. */
interface McpApi {
  readonly McpStdioServerDefinition?: new (label: string, command: string, args: string[], env: object) => object;
  readonly lm?: {
    readonly registerMcpServerDefinitionProvider?: (
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): unknown },
    ) => vscode.Disposable;
  };
}

/** Offers our MCP server to the editor's own chat, whenever the worker says that the user has chosen that. */
export function registerChat({ worker, serve }: WorkerConnection): vscode.Disposable {
  const { McpStdioServerDefinition: Definition, lm } = vscode as McpApi;
  const changed = new vscode.EventEmitter<void>();
  /** The worker's last answer to the editor, as JSON. The editor is only told of a real change. */
  let offered: string | undefined;

  async function provideMcpServerDefinitions(): Promise<object[]> {
    const server = await worker.chatServer();
    offered = JSON.stringify(server);
    if (!server || !Definition) return [];
    const definition = new Definition('memory-lens', server.command, server.args, server.env);
    return [Object.assign(definition, { cwd: vscode.Uri.file(server.cwd) })];
  }

  function registerProvider(): vscode.Disposable | undefined {
    try {
      const provider = { onDidChangeMcpServerDefinitions: changed.event, provideMcpServerDefinitions };
      return Definition && lm?.registerMcpServerDefinitionProvider?.(PROVIDER_ID, provider);
    } catch (error) {
      // An editor can have the function as a proposed API, which installed extensions may not call.
      log.info(`This editor takes no MCP server: ${String(error)}`);
      return undefined;
    }
  }

  const registration = registerProvider();
  serve({
    hasChatServers: () => registration !== undefined,
    async chatServerMayHaveChanged() {
      if (registration && JSON.stringify(await worker.chatServer()) !== offered) changed.fire();
    },
  });
  return vscode.Disposable.from(changed, ...(registration ? [registration] : []));
}
