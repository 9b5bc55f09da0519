import {
  CompletionItem,
  CompletionItemKind,
  Disposable,
  DocumentLink,
  Hover,
  languages,
  Location,
  Range,
  Uri,
  workspace,
  type TextDocument,
} from 'vscode';
import type { Suggestion } from '../../../protocol/documents';
import { hoverFromHtml } from '../../services/hover';
import { startOfLine } from '../../services/open';
import type { WorkerConnection } from '../../services/worker';
import { documentText, isMarkdownFile, MARKDOWN_FILES, rangeOf } from './documents';

const KINDS: Readonly<Record<Suggestion['kind'], CompletionItemKind>> = {
  topic: CompletionItemKind.Reference,
  heading: CompletionItemKind.Text,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
  type: CompletionItemKind.EnumMember,
};

const TRIGGERS = ['[', '#', '@', '/', ' '];

type Item = CompletionItem & Pick<Suggestion, 'topicPath'>;

function itemOf(document: TextDocument, suggestion: Suggestion, at: number): Item {
  const { kind, label, detail, text, filterText, topicPath } = suggestion;
  return Object.assign(new CompletionItem({ label, description: detail }, KINDS[kind]), {
    topicPath,
    filterText,
    insertText: text,
    range: rangeOf(document, suggestion),
    sortText: kind === 'topic' ? label : String(at).padStart(5, '0'),
    command: kind === 'folder' ? { command: 'editor.action.triggerSuggest', title: 'Suggest' } : undefined,
  });
}

/** Completion, navigation, previews and backlinks. VS Code itself opens Markdown links. */
export const registerLinks = ({ worker }: WorkerConnection): Disposable =>
  Disposable.from(
    languages.registerCompletionItemProvider(
      MARKDOWN_FILES,
      {
        async provideCompletionItems(document, position) {
          const found = await worker.suggestions(documentText(document), document.offsetAt(position));
          return found.length > 0 ? found.map((suggestion, at) => itemOf(document, suggestion, at)) : undefined;
        },
        async resolveCompletionItem(item: Item) {
          const html = item.topicPath && (await worker.topicHover(item.topicPath));
          if (html) item.documentation = hoverFromHtml(html);
          return item;
        },
      },
      ...TRIGGERS,
    ),
    languages.registerDocumentLinkProvider(MARKDOWN_FILES, {
      async provideDocumentLinks(document) {
        return (await worker.links(documentText(document))).map(({ at, place: { path, line } }) => {
          const uri = Uri.file(path).with({ fragment: line > 0 ? `L${line + 1}` : '' });
          return new DocumentLink(rangeOf(document, at), uri);
        });
      },
    }),
    languages.registerDefinitionProvider(MARKDOWN_FILES, {
      async provideDefinition(document, position) {
        const link = await worker.definition(documentText(document), document.offsetAt(position));
        if (!link) return undefined;
        const target = { targetUri: Uri.file(link.place.path), targetRange: startOfLine(link.place.line) };
        return [{ originSelectionRange: rangeOf(document, link.at), ...target }];
      },
    }),
    languages.registerHoverProvider(MARKDOWN_FILES, {
      async provideHover(document, position) {
        const hover = await worker.linkHover(documentText(document), document.offsetAt(position));
        return hover && new Hover(hoverFromHtml(hover.html), rangeOf(document, hover.at));
      },
    }),
    languages.registerReferenceProvider(MARKDOWN_FILES, {
      async provideReferences(document, position) {
        const unsaved = workspace.textDocuments.filter((one) => one.isDirty && isMarkdownFile(one)).map(documentText);
        const found = await worker.backlinks(documentText(document), document.offsetAt(position), unsaved);
        return found?.map(({ path, start, end }) => new Location(Uri.file(path), new Range(...start, ...end)));
      },
    }),
  );
