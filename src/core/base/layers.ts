/** The name that the user sees for each layer, in the order in which Claude Code loads them. */
export const LAYER_NAMES = {
  managed: 'Managed',
  global: 'Global',
  project: 'Project',
  local: 'Local',
  auto: 'Auto memory',
} as const;
