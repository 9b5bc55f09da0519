import {
  CompletionItem,
  CompletionItemKind,
  Disposable,
  DocumentLink,
  Hover,
  languages,
  Location,
  Position,
  Range,
  Uri,
  workspace,
  type TextDocument,
} from 'vscode';
import { positionAt } from '../../../core/base/text';
import { completionsAt, type Completion } from '../../../core/features/language/completions';
import { backlinksTo, placeOf, previewOf, referenceAt, topicPreview } from '../../../core/features/language/targets';
import type { Page } from '../../../core/model/page';
import { referencesIn } from '../../../core/model/references';
import { masked } from '../../../core/secrets/secrets';
import type { Model } from '../../../worker/services/model';
import { MARKDOWN, pageOf, rangeOf } from './documents';
import { hoverText } from '../../../worker/ui/hover';

const KINDS: Readonly<Record<Completion['kind'], CompletionItemKind>> = {
  topic: CompletionItemKind.Reference,
  heading: CompletionItemKind.Text,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
  type: CompletionItemKind.EnumMember,
};

type Item = CompletionItem & Pick<Completion, 'topic'>;

function itemOf(document: TextDocument, completion: Completion, at: number): Item {
  const { kind, label, detail, text, topic } = completion;
  const item = new CompletionItem({ label: masked(label), description: detail && masked(detail) }, KINDS[kind]);
  return Object.assign(item, {
    topic,
    insertText: text,
    range: rangeOf(document, completion),
    filterText: kind === 'topic' ? `${label} ${detail ?? ''}` : label,
    sortText: kind === 'topic' ? label : String(at).padStart(5, '0'),
    command: kind === 'folder' ? { command: 'editor.action.triggerSuggest', title: 'Suggest' } : undefined,
  });
}

/** Completion, navigation, previews and backlinks. VS Code itself opens Markdown links. */
export function registerLinks(model: Model): Disposable {
  function under(document: TextDocument, position: Position) {
    const page = pageOf(model, document);
    return { page, reference: page && referenceAt(model.snapshot, page, document.offsetAt(position)) };
  }

  function live(page: Page): Page {
    const document = workspace.textDocuments.find(
      ({ isDirty, uri }) => isDirty && uri.fsPath === Uri.file(page.path).fsPath,
    );
    return (document && pageOf(model, document)) ?? page;
  }

  return Disposable.from(
    languages.registerCompletionItemProvider(
      MARKDOWN,
      {
        provideCompletionItems(document, position) {
          const page = pageOf(model, document);
          const found = page && completionsAt(model.snapshot, page, document.offsetAt(position));
          return found?.length ? found.map((completion, at) => itemOf(document, completion, at)) : undefined;
        },
        resolveCompletionItem: (item: Item) =>
          Object.assign(item, item.topic && { documentation: hoverText(topicPreview(model.snapshot, item.topic)) }),
      },
      ...['[', '#', '@', '/', ' '],
    ),
    languages.registerDocumentLinkProvider(MARKDOWN, {
      provideDocumentLinks(document) {
        const page = pageOf(model, document);
        const own =
          page && referencesIn(model.snapshot.setup, page, ({ kind }) => ['wiki', 'name', 'import'].includes(kind));
        return own?.flatMap((reference) => {
          const place = placeOf(model.snapshot, reference);
          const uri = place && Uri.file(place.path).with({ fragment: place.line > 0 ? `L${place.line + 1}` : '' });
          return uri ? new DocumentLink(rangeOf(document, reference.at), uri) : [];
        });
      },
    }),
    languages.registerDefinitionProvider(MARKDOWN, {
      provideDefinition(document, position) {
        const { reference } = under(document, position);
        const place = reference && placeOf(model.snapshot, reference);
        const targetRange = place && new Range(place.line, 0, place.line, 0);
        return (
          targetRange && [
            { originSelectionRange: rangeOf(document, reference.at), targetUri: Uri.file(place.path), targetRange },
          ]
        );
      },
    }),
    languages.registerHoverProvider(MARKDOWN, {
      provideHover(document, position) {
        const { page, reference } = under(document, position);
        const preview = page && reference && previewOf(model.snapshot, page, reference);
        return preview && new Hover(hoverText(preview), rangeOf(document, reference));
      },
    }),
    languages.registerReferenceProvider(MARKDOWN, {
      provideReferences(document, position) {
        const { page, reference } = under(document, position);
        const found = page && backlinksTo(model.snapshot, page, reference ?? { path: page.path, target: '' }, live);
        return found?.map(({ page: { path, source }, reference: { at } }) => {
          const range = new Range(
            new Position(...positionAt(source, at.from)),
            new Position(...positionAt(source, at.to)),
          );
          return new Location(Uri.file(path), range);
        });
      },
    }),
  );
}
