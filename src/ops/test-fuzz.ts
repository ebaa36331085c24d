/** For tests: seeded damage to small files, each of which must be read, or refused in a way that its reader foresaw. */
import { FormatError, messageOf } from '../formats/format-error.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { bytesOf, fileOf } from './test-files.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);
const WORDS = '0 1 2 -1 7 255 65536 99999999 4294967295 1e300 0.5 nan null [] {} ""'.split(' ');
/** Any file may unpack to 256 MiB, and a reader holds that in a few forms. */
const MOST_BYTES = 2 ** 30;

function mutate(bytes: Uint8Array, random: () => number): Uint8Array {
  const below = (count: number): number => Math.floor(random() * count);
  const [text, at] = [Buffer.from(bytes).toString('latin1'), below(bytes.length)];
  const splice = (start: number, length: number, insert: string): Uint8Array =>
    Buffer.from(text.slice(0, start) + insert + text.slice(start + length), 'latin1');
  const numbers = [...text.matchAll(/-?\d[\d.]*/g)];
  const number = numbers[below(numbers.length)] ?? Object.assign([''], { index: at });
  // Headers are short, and hold the counts.
  const filled = [...bytes.subarray(0, 6000).keys()].filter((place) => bytes[place] > 0);
  const mutations: (() => Uint8Array)[] = [
    () => splice(at, 1, String.fromCharCode(below(256))),
    () => splice(at, 1, String.fromCharCode(bytes[at] ^ (1 << below(8)))),
    () => splice(at, 4, ['\xff\xff\xff\xff', '\0\0\0\0', '\xff\xff\xff\x7f'][below(3)]),
    () => splice(at, random() < 0.5 ? bytes.length : below(20), ''),
    () => splice(at, 0, text.slice(below(text.length)).slice(0, below(30))),
    () => splice(number.index, number[0].length, WORDS[below(WORDS.length)]),
    // Of the same length, so that a GLB's chunks stay in place.
    () => splice(number.index, 1, String(below(10))),
    () => splice((filled[below(Math.min(40, filled.length))] ?? 0) + below(4), 1, String.fromCharCode(below(256))),
  ];
  return mutations[below(mutations.length)]();
}

/**
 * `read` returns what is wrong with its result. This gives every such fault, with its seed, and how many were refused.
 * A slow reader gets all the rounds only when the slowest tests run too.
 */
export async function fuzz(
  originals: readonly SourceFile[],
  read: (files: readonly SourceFile[]) => Promise<string[]>,
  isSlow = false,
): Promise<{ faults: string[]; refused: number }> {
  const faults = await read(originals);
  let refused = 0;
  for (let seed = 1; seed <= (isSlow && !process.env.RUNS_ALL ? ROUNDS / 3 : ROUNDS); seed++) {
    const random = seededRandom(seed);
    const victim = random() < 0.6 ? 0 : Math.floor(random() * originals.length);
    let bytes: Uint8Array = await bytesOf(originals[victim]);
    for (let times = 0; times <= seed % 2; times++) bytes = mutate(bytes, random);
    const before = process.memoryUsage().external;
    try {
      const found = await read(originals.with(victim, fileOf(originals[victim].path, new Uint8Array(bytes))));
      faults.push(...found.map((fault) => `${seed}: ${fault}`));
    } catch (error) {
      if (error instanceof FormatError && error.cause === undefined) refused++;
      else faults.push(`${seed}: ${messageOf(error)} ${((error as Error).cause as Error)?.stack?.split('\n')[1]}`);
    }
    if (process.memoryUsage().external - before > MOST_BYTES) faults.push(`${seed}: a huge allocation`);
  }
  return { faults, refused };
}
