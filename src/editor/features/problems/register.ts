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
  type TextDocument,
} from 'vscode';
import type { Problem } from '../../../protocol/documents';
import type { WorkerConnection } from '../../services/worker';

const SOURCE = 'Memory Lens';

/** The Problems panel leaves out what VS Code calls a hint. */
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Information,
};

function diagnosticOf({ check, severity, line, column, endColumn, message, other }: Problem): Diagnostic {
  const related = other && [
    new DiagnosticRelatedInformation(new Location(Uri.file(other.path), new Position(other.line, 0)), 'The other one'),
  ];
  return Object.assign(new Diagnostic(new Range(line, column, line, endColumn), message, SEVERITIES[severity]), {
    source: SOURCE,
    code: check,
    relatedInformation: related,
  });
}

const quickFixesOf = ({ fixes }: Problem, diagnostic: Diagnostic): CodeAction[] =>
  fixes.map((command) =>
    Object.assign(new CodeAction(command.title, CodeActionKind.QuickFix), { diagnostics: [diagnostic], command }),
  );

/** The findings in the Problems panel, and their quick fixes. */
export function registerProblems({ worker, serve }: WorkerConnection): Disposable {
  const collection = languages.createDiagnosticCollection('memoryLens');
  let problems: readonly Problem[] = [];
  serve({
    setProblems(all) {
      problems = all;
      collection.clear();
      collection.set(all.map((problem) => [Uri.file(problem.path), [diagnosticOf(problem)]]));
    },
  });

  function problemBehind({ uri }: TextDocument, { source, message, range }: Diagnostic): Problem | undefined {
    if (source !== SOURCE) return undefined;
    return problems.find(
      (one) =>
        one.message === message &&
        range.start.isEqual(new Position(one.line, one.column)) &&
        Uri.file(one.path).fsPath === uri.fsPath,
    );
  }

  const hasProblems = ({ uri }: TextDocument): boolean => (collection.get(uri)?.length ?? 0) > 0;

  return Disposable.from(
    collection,
    languages.registerCodeActionsProvider(
      { scheme: 'file' },
      {
        async provideCodeActions(document, range, { diagnostics }) {
          if (document.isDirty && hasProblems(document)) {
            const onLine = await worker.problemsOfLine(document.uri.fsPath, document.lineAt(range.start).text);
            return onLine.flatMap((problem) => quickFixesOf(problem, diagnosticOf(problem)));
          }
          return diagnostics.flatMap((diagnostic) => {
            const problem = problemBehind(document, diagnostic);
            return problem ? quickFixesOf(problem, diagnostic) : [];
          });
        },
      },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );
}
