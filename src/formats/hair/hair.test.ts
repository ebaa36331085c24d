import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeModel } from '../../ops/info.ts';
import { bytesOf, fileOf, open, refusal } from '../../ops/test-files.ts';
import { FormatError } from '../format-error.ts';

const POINTS = [0, 0, 0, 0, 0, 1, 0, 0, 2, 5, 5, 5, 1, 0, 0, 1, 0, 3];

function hair({ strands = 2, points = 6, segments = 2, thickness = 0.5 }, arrays) {
  const present = arrays.reduce((bits, array, bit) => bits | (array ? 1 << bit : 0), 0);
  return fileOf(
    'a.hair',
    'HAIR',
    new Uint32Array([strands, points, present, segments]),
    new Float32Array([thickness, 0, 1, 0.5, 0]),
    new Uint8Array(88),
    ...arrays.flatMap((array, i) => (array ? new (i === 0 ? Uint16Array : Float32Array)(array) : [])),
  );
}

// An odd number of strands leaves the floats after their counts unaligned. The second is a lone point.
const full = hair({ strands: 3 }, [
  [2, 0, 1],
  POINTS,
  [2, 1, NaN, 9, 4, -1],
  [0, 0, 0, 0, 0, 0],
  [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, -1, 0.2, 1, 1, 1],
]);

test("the header's values stand in for absent arrays", async () => {
  const model = await open(hair({}, [undefined, POINTS]));
  const [{ kind, indices, radii, colors }] = model.primitives;
  expect([kind, [...indices], [...radii], colors]).toEqual([
    'lines',
    [0, 1, 1, 2, 3, 4, 4, 5],
    Array(6).fill(0.25),
    undefined,
  ]);
  expect(model.materials[0].baseColor).toEqual([1, expect.closeTo(0.214, 3), 0, 1]);
  expect(describeModel(model)).toMatchObject({ curves: 2, points: 0, bounds: { min: [0, 0, 0], max: [5, 5, 5] } });
});

test('strands have their own lengths, and points their own width and colour', async () => {
  const [{ positions, indices, radii, colors }] = (await open(full)).primitives;
  expect([...positions]).toEqual(POINTS.toSpliced(9, 3));
  expect([...indices]).toEqual([0, 1, 1, 2, 3, 4]);
  expect([...radii]).toEqual([1, 0.5, 0, 2, 0]);
  expect([...colors.subarray(8, 16)]).toEqual([0, 0, 255, 255, 255, 0, 51, 255]);
});

test.each([
  [fileOf('a.hair', 'HAIR'), /a.hair: it is cut off/],
  [fileOf('a.hair', 'WIG'), /does not begin with "HAIR"/],
  [hair({ points: 100_000_000 }, [undefined, POINTS]), /it is cut off/],
  [hair({ segments: 4e9 }, [undefined, POINTS]), /its strands need 8,000,000,002 points, and it has 6/],
  [hair({ strands: 7 }, [undefined, POINTS]), /more strands than points/],
  [hair({}, []), /it has no points/],
])('refusal %#', async (file, message) => expect(await refusal(file)).toMatch(message));

test('a damaged file opens or is refused with a cause', async () => {
  const bytes = await bytesOf(full);
  const change = fc.tuple(fc.oneof(fc.nat(40), fc.nat(bytes.length - 1)), fc.nat(255));
  const property = fc.asyncProperty(fc.array(change, { maxLength: 4 }), async (changes) => {
    const damaged = bytes.slice();
    for (const [at, value] of changes) damaged[at] = value;
    const outcome = await open(fileOf('a.hair', damaged)).catch((error) => error);
    if (outcome instanceof Error) expect([outcome instanceof FormatError, outcome.cause]).toEqual([true, undefined]);
    else expect(outcome.primitives[0].positions.every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
