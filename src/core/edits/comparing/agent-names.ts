// The words by which an instruction file speaks of one agent, or of itself.

/** Claude's name, also in `CLAUDE.md` and `.claude/`, a pointer to AGENTS.md, and features that Claude Code has by these names. */
const CLAUDES_OWN =
  /claude|\b(?:AGENTS\.md|sub-?agents?|plan mode|slash commands?|(?:task|skill|agent)`? tool|TodoWrite|AskUserQuestion|(?:Pre|Post)ToolUse)\b/i;

/** Another agent's name, or its file or folder. */
const OTHER_AGENTS_OWN = /codex|\bAGENTS\.override\.md|\.agents\//i;

export const speaksOfClaude = (text: string): boolean => CLAUDES_OWN.test(text);

export const speaksOfAnAgent = (text: string): boolean => speaksOfClaude(text) || OTHER_AGENTS_OWN.test(text);

/** A name for an agent or its file, such as "Claude Code", "OpenAI Codex CLI", "AI coding agents" or `AGENTS.md`. */
const AGENT_NAME =
  /\b(?:(?:the|an?|all|any|other|openai) )?(?:(?:ai|coding) ){0,2}(?:claude|codex|agents?|assistants?)(?:[ -](?:code|cli)\b|\.ai\/code|\.md)?(?![a-z])/gi;

/** What stands for a name once it is taken out. */
const MARK = '§';

/** A second name that follows the first, as in "Claude Code (claude.ai/code)" or "Codex and other agents". */
const FURTHER_NAME = /(?<=§\)?)(?: \(§\)|(?:,| and| or) §)/g;

/** A text that is the same whichever agent it names. */
export const withoutAgentNames = (text: string): string =>
  text.normalize('NFC').replace(AGENT_NAME, MARK).replace(FURTHER_NAME, '');
