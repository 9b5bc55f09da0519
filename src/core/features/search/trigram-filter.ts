// A Bloom filter that lets search skip a text without scanning it. Each run of three characters in the text sets one
// bit.
const FILTER_LENGTH = 256;

function bitAt(text: string, at: number): number {
  const run = (text.charCodeAt(at) << 16) ^ (text.charCodeAt(at + 1) << 8) ^ text.charCodeAt(at + 2);
  return Math.imul(run, 0x9e3779b1) >>> 19;
}

export function trigramFilterOf(text: string): Uint32Array {
  const sieve = new Uint32Array(FILTER_LENGTH);
  for (let at = 0; at < text.length - 2; at++) {
    const bit = bitAt(text, at);
    sieve[bit >>> 5] = (sieve[bit >>> 5] ?? 0) | (1 << (bit & 31));
  }
  return sieve;
}

/** The bits that a text which has all of these strings must have set. Names differ most at their ends, which come first. */
export const bitsOf = (needles: readonly string[]): number[] =>
  needles.flatMap((needle) => Array.from({ length: needle.length - 2 }, (_, at) => bitAt(needle, at))).reverse();

/** False only where the text surely lacks one of the strings that `bits` were made from. */
export function filterMayContain(sieve: Uint32Array | undefined, bits: readonly number[]): boolean {
  if (!sieve) return true;
  for (const bit of bits) {
    if (!((sieve[bit >>> 5] ?? 0) & (1 << (bit & 31)))) return false;
  }
  return true;
}
