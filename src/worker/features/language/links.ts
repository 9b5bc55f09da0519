import { positionAt } from '../../../core/base/text';
import { completionsAt, type Completion } from '../../../core/features/language/completions';
import {
  backlinksTo,
  referenceAt,
  referencePreview,
  referenceTargetPlace,
  topicPreview,
} from '../../../core/features/language/targets';
import type { MemoryPage } from '../../../core/model/page';
import { referencesIn, type Reference } from '../../../core/model/references';
import { storesThatAreOpen } from '../../../core/model/snapshot';
import type { DocumentText, LinkTarget, Suggestion } from '../../../protocol/documents';
import { handleEditorCalls } from '../../services/editor';
import { maskForDisplay } from '../../services/masking';
import type { SnapshotModel } from '../../services/model';
import { hoverHtml } from '../../ui/hover';
import { pageOf } from './page-of';

/** VS Code itself opens Markdown links. */
const OUR_LINKS = ['wiki', 'name', 'import'];

const suggestionOf = ({ topic, label, detail, ...rest }: Completion): Suggestion => ({
  ...rest,
  label: maskForDisplay(label),
  detail: detail && maskForDisplay(detail),
  filterText: rest.kind === 'topic' ? `${label} ${detail ?? ''}` : label,
  topicPath: topic?.path,
});

/** Completion, navigation, previews and backlinks. */
export function registerLinks(model: SnapshotModel): void {
  function under(document: DocumentText, offset: number) {
    const page = pageOf(model, document);
    return { page, reference: page && referenceAt(model.snapshot, page, offset) };
  }

  function targetOf(reference: Reference): LinkTarget | undefined {
    const place = referenceTargetPlace(model.snapshot, reference);
    return place && { at: reference.at, place };
  }

  function asTyped(page: MemoryPage, unsaved: readonly DocumentText[]): MemoryPage {
    const document = unsaved.find(({ path }) => model.snapshot.setup.machine.paths.same(path, page.path));
    return (document && pageOf(model, document)) ?? page;
  }

  handleEditorCalls({
    suggestions(document, offset) {
      const page = pageOf(model, document);
      return page ? completionsAt(model.snapshot, page, offset).map(suggestionOf) : [];
    },
    topicHover(path) {
      const [topic] = storesThatAreOpen(model.snapshot).flatMap(({ topics }) => topics.get(path) ?? []);
      return topic && hoverHtml(topicPreview(model.snapshot, topic));
    },
    links(document) {
      const page = pageOf(model, document);
      if (!page) return [];
      const references = referencesIn(model.snapshot.setup, page, ({ kind }) => OUR_LINKS.includes(kind));
      return references.flatMap((reference) => targetOf(reference) ?? []);
    },
    definition(document, offset) {
      const { reference } = under(document, offset);
      return reference && targetOf(reference);
    },
    linkHover(document, offset) {
      const { page, reference } = under(document, offset);
      const preview = page && reference && referencePreview(model.snapshot, page, reference);
      return preview && { at: { from: reference.from, to: reference.to }, html: hoverHtml(preview) };
    },
    backlinks(document, offset, unsaved) {
      const { page, reference } = under(document, offset);
      if (!page) return undefined;
      const target = reference ?? { path: page.path, target: '' };
      const found = backlinksTo(model.snapshot, page, target, (other) => asTyped(other, unsaved));
      return found.map(({ page: { path, source }, reference: { at } }) => ({
        path,
        start: positionAt(source, at.from),
        end: positionAt(source, at.to),
      }));
    },
  });
}
