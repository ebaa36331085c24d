import { expect, test } from 'vitest';
import { completeRemeshRequest, inCoarserVoxels, inVoxels } from './remesh-request.ts';

const printed = { longestSide: 100, height: 50 };
const voxelsOf = (given) => inVoxels(completeRemeshRequest(given), printed);

test('lengths in millimetres follow the resolution, and bare numbers stay voxels', () => {
  const given = { hollow: '2mm', drain: 5, offset: '-0.5mm', cut: '5mm' };
  expect(voxelsOf({ ...given, resolution: 100 })).toMatchObject({ hollow: 2, drain: 5, offset: -0.5, cut: 0.1 });
  expect(voxelsOf({ ...given, resolution: 1000 })).toMatchObject({ hollow: 20, drain: 5, offset: -5, cut: 0.1 });
});

test('a wall in millimetres gets holes that do not shrink with the voxel', () => {
  expect(voxelsOf({ hollow: '2mm', resolution: 1000 }).drain).toBe(30);
});

test('a request keeps its lengths as they were typed, and leaves out those of zero', () => {
  expect(completeRemeshRequest({ size: 80, hollow: '2mm', offset: '0mm', drain: '0mm' })).toEqual({
    resolution: 256,
    mode: 'solid',
    thickness: 1.75,
    size: 80,
    hollow: '2mm',
    drain: 0,
  });
});

test.each([
  [{ hollow: '1mm', resolution: 128 }, 'hollow of 1 mm needs a resolution of 200 or more'],
  [{ thickness: '500mm' }, 'the most is 1024'],
  [{ cut: '49mm' }, 'leaves too little'],
  [{ hollow: '2cm' }, 'such as "2mm"'],
  [{ hollow: 'mm' }, 'such as "2mm"'],
  [{ hollow: '-2mm' }, 'cannot be negative'],
  [{ size: 0 }, 'size must be'],
  [{ hollow: '2mm', mode: 'shell' }, 'needs solid mode'],
  [{ drainAt: [[0, 0, 0]] }, 'needs hollow'],
])('refuses %j', (given, cause) => expect(() => voxelsOf(given)).toThrow(cause));

test('a coarser preview keeps the shape as far as its grid allows', () => {
  const request = completeRemeshRequest({ resolution: 400, hollow: '1mm', offset: 8, cut: 0.25 });
  expect(inCoarserVoxels(request, printed, 100)).toMatchObject({ hollow: 2, offset: 2, cut: 0.25, thickness: 1.75 });
});
