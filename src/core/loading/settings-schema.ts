import * as v from 'valibot';

// One wrong value makes Claude Code ignore a whole settings file, so keys that have nothing to do with memory still
// decide what loads. These are the keys that do so in the recorded version; others are checked leniently or not at all.

const each = <S extends v.GenericSchema>(schema: S, keys: string): Record<string, v.OptionalSchema<S, undefined>> =>
  Object.fromEntries(keys.split(/\s+/).map((key) => [key, v.optional(schema)]));

const oneOf = (values: string) => v.picklist(values.split(' '));
const notArray = v.custom<Record<string, unknown>>((value) => !Array.isArray(value), 'Expected an object');
const object = <E extends v.ObjectEntries>(entries: E) => v.pipe(notArray, v.looseObject(entries));
const record = <S extends v.GenericSchema>(value: S) => v.pipe(notArray, v.record(v.string(), value));
const strings = v.array(v.string());

export const memorySettings = {
  autoMemoryEnabled: v.optional(v.boolean()),
  autoMemoryDirectory: v.optional(v.string()),
  claudeMd: v.optional(v.string()),
  claudeMdExcludes: v.optional(strings),
  allowManagedHooksOnly: v.optional(v.boolean()),
  disableAllHooks: v.optional(v.boolean()),
  hooks: v.optional(v.unknown()),
  env: v.optional(record(v.unknown())),
  enabledPlugins: v.optional(record(v.union([v.boolean(), strings]))),
  pluginConfigs: v.optional(
    record(object({ options: v.optional(record(v.union([v.string(), v.number(), v.boolean(), strings]))) })),
  ),
};

export type Settings = v.InferOutput<v.ObjectSchema<typeof memorySettings, undefined>>;

export const settingsSchema = object({
  ...each(
    v.string(),
    `$schema advisorModel agent apiKeyHelper attributionProject awsAuthRefresh awsCredentialExport customHeadersHelper
    downloadsMirrorUrl gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory
    pluginTrustMessage processWrapper proxyAuthHelper prUrlTemplate requiredMaximumVersion requiredMinimumVersion
    timeFormat timeZone`,
  ),
  ...each(
    v.boolean(),
    `agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
    allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin
    alwaysThinkingEnabled autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled autoScrollEnabled
    autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableArtifact
    disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl disableReplyCheck
    disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows
    emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastMode
    fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy
    includeGitInstructions inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled
    prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
    showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration skipAutoPermissionPrompt
    skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled switchModelsOnFlag syncClaudeAiPlugins
    syncClaudeAiSkills syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename
    todoFeatureEnabled useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled wslInheritsWindowsSettings`,
  ),
  ...each(
    v.number(),
    'desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction skillListingMaxDescChars',
  ),
  ...each(
    strings,
    `allowedHttpHookUrls availableModels companyAnnouncements disabledMcpjsonServers enabledMcpjsonServers
    fallbackModel httpHookAllowedEnvVars pluginSuggestionMarketplaces`,
  ),
  ...each(
    v.array(object({})),
    'allowedChannelPlugins allowedMarketplaces blockedMarketplaces sshConfigs strictKnownMarketplaces',
  ),
  ...each(object({}), 'autoMode fileSuggestion modelOverrides remote skillOverrides spinnerVerbs voice'),
  ...each(oneOf('disable'), 'disableAutoMode disableDeepLinkRegistration'),
  ...each(oneOf('first-wins merge'), 'managedSourcesBehavior parentSettingsBehavior'),
  ...each(oneOf('latest stable rc'), 'autoUpdatesChannel'),
  ...each(oneOf('transient ask'), 'daemonColdStart'),
  ...each(oneOf('bash powershell'), 'defaultShell'),
  ...each(oneOf('chat transcript'), 'defaultView'),
  ...each(oneOf('notify quiet off'), 'feedbackDrafts'),
  ...each(oneOf('default fullscreen'), 'tui'),
  ...each(oneOf('unrestricted small medium large'), 'workflowSizeGuideline'),
  cleanupPeriodDays: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  forceLoginOrgUUID: v.optional(v.union([v.string(), strings])),
  attribution: v.optional(
    v.union([v.boolean(), object({ ...each(v.string(), 'commit pr'), ...each(v.boolean(), 'sessionUrl') })]),
  ),
  permissions: v.optional(
    object({
      ...each(v.array(v.unknown()), 'allow ask deny'),
      ...each(strings, 'additionalDirectories'),
      ...each(oneOf('acceptEdits auto bypassPermissions default dontAsk manual plan'), 'defaultMode'),
      ...each(oneOf('disable'), 'disableAutoMode disableBypassPermissionsMode'),
      ...each(
        v.boolean(),
        `blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories denyInsteadOfPrompting
        webFetchAllowRulesSkipAsk`,
      ),
    }),
  ),
  sandbox: v.optional(
    object({
      ...each(object({}), 'credentials filesystem ignoreViolations network ripgrep'),
      ...each(strings, 'excludedCommands'),
      ...each(
        v.boolean(),
        `allowAppleEvents allowManagedExcludedCommandsOnly allowNestedUserNamespaces allowNewRepositories
        allowUnsandboxedCommands autoAllowBashIfSandboxed enabled enableWeakerNestedSandbox
        enableWeakerNetworkIsolation failIfUnavailable`,
      ),
    }),
  ),
  statusLine: v.optional(
    object({
      type: v.literal('command'),
      command: v.string(),
      ...each(v.number(), 'padding'),
      ...each(v.boolean(), 'hideVimModeIndicator'),
    }),
  ),
  worktree: v.optional(
    object({ ...each(strings, 'sparsePaths symlinkDirectories'), ...each(oneOf('fresh head'), 'baseRef') }),
  ),
  ...memorySettings,
});
