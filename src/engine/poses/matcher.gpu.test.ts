import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { Matcher, MAX_RATIO, prepareMatching } from './matcher.ts';
import { DESCRIPTOR_LENGTH } from './sift.ts';
import { findWords, pickVocabulary } from './words.ts';

const random = seededRandom(9);
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
/** The first few have nearly all of their length in one byte, which would show an overflow. */
const LOOKS = list(150, (look) => list(128, (i) => (look < 4 ? 1000 * Number(i === look) : 0) + random() ** 3));

/** Some looks come twice, and some so noisily that the ratio test is close. */
const PHOTOS = [130, 63, 0, 64, 65, 1].map((count) =>
  list(count, (i) => {
    const noise = random();
    const values = LOOKS[i < 4 ? i : Math.floor(random() * LOOKS.length)].map((value) => value + noise * random() ** 3);
    return values.map((value) => Math.round((DESCRIPTOR_LENGTH * value) / Math.hypot(...values)));
  }),
);
const DESCRIPTORS = PHOTOS.map((photo) => Uint8Array.from(photo.flat()));

function nearestOnCpu(query, others) {
  const ranked = others
    .map((other, index) => ({ index, product: query.reduce((sum, value, k) => sum + value * other[k], 0) }))
    .sort((a, b) => b.product - a.product || b.index - a.index);
  const [best, second] = [0, 1].map((rank) =>
    Math.sqrt(Math.max(1, DESCRIPTOR_LENGTH ** 2 - (ranked[rank]?.product ?? 0))),
  );
  return { index: ranked[0]?.index, standsOut: best < MAX_RATIO * second };
}

const matchOnCpu = (first, second) =>
  first.flatMap((query, feature) => {
    const there = nearestOnCpu(query, second);
    const back = there.standsOut && nearestOnCpu(second[there.index], first);
    return back?.standsOut && back.index === feature ? 65_536 * feature + there.index : [];
  });

describe.each(DEVICE_KINDS)('matching at $kind', async (kind) => {
  const gpu = await testGpu(kind);
  const pairs = PHOTOS.flatMap((_, second) => list(second, (first) => [first, second]));

  test.each([
    ['all photos', undefined],
    ['three photos', 3 * 130 * 128],
  ])('finds what a plain search does, with room for %s', async (_, poolBytes) => {
    const [matcher, found] = [new Matcher(gpu, await prepareMatching(gpu), DESCRIPTORS, poolBytes), []];
    for await (const batch of matcher.match(pairs))
      found.push(...batch.map(({ pair, matches }) => [pair, [...matches]]));
    matcher.release();
    expect(found).toEqual(pairs.map((pair) => [pair, matchOnCpu(PHOTOS[pair[0]], PHOTOS[pair[1]])]));
    expect(found[0][1].length).toBeGreaterThan(10);
  });

  test('each descriptor gets its nearest word', async () => {
    const photos = list(25, () => PHOTOS)
      .flat()
      .map((photo, i) => photo.slice(i % 7, (i % 7) + 3));
    const descriptors = photos.map((photo) => Uint8Array.from(photo.flat()));
    const bytes = pickVocabulary(descriptors);
    const vocabulary = list(bytes.length / 128, (word) => bytes.subarray(128 * word, 128 * (word + 1)));
    expect((await findWords(gpu, descriptors)).map((words) => [...words])).toEqual(
      photos.map((photo) => photo.map((query) => nearestOnCpu(query, vocabulary).index)),
    );
    expect(gpu.memory.report().owners).toEqual([]);
  });
});
