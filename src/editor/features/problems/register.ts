import {
  CodeAction,
  CodeActionKind,
  Diagnostic,
  DiagnosticRelatedInformation,
  DiagnosticSeverity,
  Disposable,
  languages,
  Location,
  Position,
  Range,
  Uri,
  type TextLine,
} from 'vscode';
import type { Finding } from '../../../core/checks/shared/finding';
import { masked } from '../../../core/secrets/secrets';
import type { Reviews } from '../../../worker/services/checker';

const SOURCE = 'Memory Lens';

/** The Problems panel leaves out what VS Code calls a hint. */
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Information,
};

function diagnosticOf({ rule, severity, line, column, endColumn, message, other }: Finding): Diagnostic {
  const related = other && [
    new DiagnosticRelatedInformation(new Location(Uri.file(other.path), new Position(other.line, 0)), 'The other one'),
  ];
  return Object.assign(new Diagnostic(new Range(line, column, line, endColumn), message, SEVERITIES[severity]), {
    source: SOURCE,
    code: rule,
    relatedInformation: related,
  });
}

function actionsFor({ id, fixes }: Finding, diagnostic: Diagnostic): CodeAction[] {
  const action = (title: string, which: number): CodeAction =>
    Object.assign(new CodeAction(title, CodeActionKind.QuickFix), {
      diagnostics: [diagnostic],
      command: { title, command: 'memoryLens.runFix', arguments: [id, which] },
    });
  // The file is open at that line already.
  return [
    ...fixes.flatMap((fix, which) => (fix.action.kind === 'open' ? [] : [action(fix.title, which)])),
    action('Keep it as it is', -1),
  ];
}

/** Unsaved changes move lines away from where the disk has them, so the line is known by its text, if that is unique. */
function onLine(findings: readonly Finding[], { text }: TextLine): Finding[] {
  const shown = masked(text).trim();
  const own = findings.filter((finding) => finding.text !== '' && finding.text === shown);
  return new Set(own.map(({ line }) => line)).size === 1 &&
    new Set(own.map(({ message }) => message)).size === own.length
    ? own
    : [];
}

export function registerDiagnostics(reviews: Reviews): Disposable {
  const collection = languages.createDiagnosticCollection('memoryLens');
  let drawn = reviews.findings;
  function draw(): void {
    if (drawn === reviews.findings) return;
    drawn = reviews.findings;
    collection.clear();
    collection.set(reviews.findings.map((finding) => [Uri.file(finding.path), [diagnosticOf(finding)]]));
  }
  return Disposable.from(
    collection,
    reviews.onDidChange(draw),
    languages.registerCodeActionsProvider(
      { scheme: 'file' },
      {
        provideCodeActions(document, range, { diagnostics }) {
          const own = reviews.findings.filter(({ path }) => Uri.file(path).fsPath === document.uri.fsPath);
          if (document.isDirty) {
            return onLine(own, document.lineAt(range.start)).flatMap((finding) =>
              actionsFor(finding, diagnosticOf(finding)),
            );
          }
          return diagnostics.flatMap((diagnostic) => {
            const isIt = (one: Diagnostic): boolean =>
              one.message === diagnostic.message && one.range.start.isEqual(diagnostic.range.start);
            const finding = diagnostic.source === SOURCE ? own.find((one) => isIt(diagnosticOf(one))) : undefined;
            return finding ? actionsFor(finding, diagnostic) : [];
          });
        },
      },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );
}
