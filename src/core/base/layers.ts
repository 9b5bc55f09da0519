/** In load order. */
export const LAYER_NAMES = {
  managed: 'Managed',
  global: 'Global',
  project: 'Project',
  local: 'Local',
  auto: 'Auto memory',
} as const;
