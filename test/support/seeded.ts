/** Numbers from 0 up to 1, the same on every run unless `SEED` is set. */
export function seeded(seed = Number(process.env.SEED ?? 1)) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
