// Paths that start with a variable for a folder, such as `${CLAUDE_SKILL_DIR}/scripts/run.py`.

/** What a claim's name starts with if its path leads from the skill's folder, or from the project's. */
export const SKILL_FOLDER = '$CLAUDE_SKILL_DIR/';
const PROJECT_FOLDER = '$CLAUDE_PROJECT_DIR/';

/** One of the variables, perhaps in braces or quotes, and the slash after it. The group is its name. */
const FOLDER_VARIABLE = /\$\{?(CLAUDE_(?:SKILL|PROJECT)_DIR)(?::-\.)?\}?"?\//g;

/** A text with spaces in place of those variables, and each variable by the offset of the path that follows it. */
export function splitFolderVariables(text: string): { text: string; variables: ReadonlyMap<number, string> } {
  const variables = new Map<number, string>();
  const rest = text.replace(FOLDER_VARIABLE, (written, name: string, offset: number) => {
    variables.set(offset + written.length, `$${name}/`);
    return ' '.repeat(written.length);
  });
  return { text: rest, variables };
}

/** The variable that a claim's name starts with, if any. */
export const folderVariableOf = (name: string): string | undefined =>
  [SKILL_FOLDER, PROJECT_FOLDER].find((variable) => name.startsWith(variable));
