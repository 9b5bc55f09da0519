// How the benchmark times and prints.
export const median = (samples: number[]) => samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)];

/** Prints the median and the range, and how many times each baseline's median that is. Gives the median. */
export function print(name: string, samples: number[], unit = 'ms', baselines: Record<string, number> = {}) {
  const [low, middle, high] = [Math.min(...samples), median(samples), Math.max(...samples)].map(Math.round);
  const ratios = Object.entries(baselines).map(([what, time]) => `  ${(median(samples) / time).toFixed(1)}× ${what}`);
  console.log(`${name.padEnd(66)} ${String(middle).padStart(6)} ${unit} (${low} to ${high})${ratios.join('')}`);
  return median(samples);
}

export async function timed(runs: number, work: (run: number) => unknown) {
  const samples = [];
  while (samples.length < runs) {
    const start = performance.now();
    await work(samples.length);
    samples.push(performance.now() - start);
  }
  return samples;
}

/** Measures the usual machine and then the large one, whose figures also stand beside the usual ones. */
export async function atBothSizes(measure: (scale: number, show: typeof print) => Promise<void>) {
  const usual = new Map();
  await measure(1, (name, ...rest) => usual.set(name, print(`usual: ${name}`, ...rest)).get(name));
  await measure(10, (name, samples, unit, baselines) =>
    print(`large: ${name}`, samples, unit, { ...baselines, ...(usual.get(name) > 0 && { usual: usual.get(name) }) }),
  );
}
