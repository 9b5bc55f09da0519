// `npm run bench`: prints each figure as the median of several runs, with its range.
import os from 'node:os';
import { benchGraph } from './graph';

function print(name: string, samples: number[], unit: string) {
  const [low, middle, high] = [0, 0.5, 1].map((share) =>
    Math.round(samples.toSorted((a, b) => a - b)[Math.round(share * (samples.length - 1))]),
  );
  console.log(`${name.padEnd(60)} ${String(middle).padStart(6)} ${unit} (${low} to ${high})`);
}

console.log(`${os.availableParallelism()} × ${os.cpus()[0].model}, Node ${process.versions.node}`);
void benchGraph(print);
