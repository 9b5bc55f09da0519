import { randomUUID } from 'node:crypto';
import { Uri, type Webview } from 'vscode';

/** A page that can run our script and take our style sheet, and can load or send nothing else. */
export function pageHtml(webview: Webview, folder: Uri, name: string, title: string): string {
  const nonce = randomUUID();
  const file = (extension: string): string =>
    webview.asWebviewUri(Uri.joinPath(folder, `${name}.${extension}`)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta http-equiv="X-DNS-Prefetch-Control" content="off">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="stylesheet" nonce="${nonce}" href="${file('css')}">
  </head>
  <body>
    <script nonce="${nonce}" src="${file('js')}"></script>
  </body>
</html>`;
}
