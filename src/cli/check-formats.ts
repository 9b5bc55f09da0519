// Findings in the formats that CI services read: GitHub's workflow commands, and SARIF 2.1.0.
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { checkNamed } from '../core/checks/checks';
import type { Finding } from '../core/checks/findings/finding';
import { describeSkippedChecks, type SkippedChecks } from '../core/checks/findings/skipped';

/** A file's path from the top of the repository, with forward slashes. Gives nothing for a file elsewhere. */
export type RepositoryPath = (path: string) => string | undefined;

const GITHUB_LEVELS = { error: 'error', warning: 'warning', hint: 'notice' };
const SARIF_LEVELS = { error: 'error', warning: 'warning', hint: 'note' };

const escapeMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** A line for each finding, which GitHub shows beside that line of the pull request. */
export function asGitHubCommands(findings: readonly Finding[], pathOf: RepositoryPath): string[] {
  return findings.map(({ severity, check, path, line, endLine, message }) => {
    const file = pathOf(path) ?? path;
    const place = `file=${escapeProperty(file)},line=${line + 1},endLine=${endLine + 1}`;
    // The job's log shows only the message, so that names the place too.
    return `::${GITHUB_LEVELS[severity]} ${place},title=${check}::${escapeMessage(`${file}:${line + 1}: ${message}`)}`;
  });
}

/** In SARIF's plain text, `{0}` is a placeholder and `[text](address)` is a link. */
const sarifMessage = (text: string) => ({ text: text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (') });

function sarifFile(path: string, pathOf: RepositoryPath) {
  const name = pathOf(path);
  if (name === undefined) return { uri: pathToFileURL(path).href };
  return { uri: name.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
}

export function asSarif(findings: readonly Finding[], skipped: readonly SkippedChecks[], pathOf: RepositoryPath) {
  const rules = [...new Set(findings.map(({ check }) => check))].map(checkNamed).map(({ name, help, severity }) => ({
    id: name,
    shortDescription: { text: help },
    defaultConfiguration: { level: SARIF_LEVELS[severity] },
  }));
  const results = findings.map(({ id, check, severity, message, path, line, endLine, column }) => ({
    ruleId: check,
    level: SARIF_LEVELS[severity],
    message: sarifMessage(message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: sarifFile(path, pathOf),
          region: { startLine: line + 1, startColumn: column + 1, endLine: endLine + 1 },
        },
      },
    ],
    partialFingerprints: { 'findingId/v1': id },
  }));
  const notes = skipped.map((one) => ({ level: 'warning', message: sarifMessage(describeSkippedChecks(one)) }));
  return {
    $schema: 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Memory Lens', version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notes }],
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
}
