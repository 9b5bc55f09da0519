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
} from 'vscode';
import type { Finding } from '../../core/checks/finding';
import type { Reviews } from './reviews';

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

export function registerDiagnostics(reviews: Reviews): Disposable {
  const collection = languages.createDiagnosticCollection('memoryLens');
  function draw(): void {
    collection.clear();
    collection.set(reviews.findings.map((finding) => [Uri.file(finding.path), [diagnosticOf(finding)]]));
  }
  return Disposable.from(
    collection,
    reviews.onDidChange(draw),
    languages.registerCodeActionsProvider(
      { scheme: 'file' },
      {
        provideCodeActions: ({ uri }, _, { diagnostics }) =>
          diagnostics
            .filter(({ source }) => source === SOURCE)
            .flatMap((diagnostic) => {
              const { message, range } = diagnostic;
              const finding = reviews.findings.find(
                (one) =>
                  Uri.file(one.path).fsPath === uri.fsPath && one.message === message && one.line === range.start.line,
              );
              return finding ? actionsFor(finding, diagnostic) : [];
            }),
      },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );
}
