import { expect, test } from 'vitest';
import { openStreams } from '../../ops/open.ts';

test("Mip-Splatting's 3D filter widens each axis and keeps the mass", async () => {
  const names = 'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 filter_3D';
  const properties = names.split(' ').map((name) => `property float ${name}`);
  const row = (filter) => [0, 0, 0, 0, 0, 0, 0, ...[5, 9, 16].map(Math.log), 1, 0, 0, 0, filter].join(' ');
  const lines = ['ply', 'format ascii 1.0', 'element vertex 2', ...properties, 'end_header', row(12), row(0)];
  const files = [{ path: 'a.ply', blob: new Blob([lines.join('\n')]) }];
  const [stream] = (await openStreams({ name: 'a.ply', entry: 'a.ply', files })).streams;
  const { value: block } = await stream.blocks[Symbol.asyncIterator]().next();
  const near = (values) => values.map((value) => expect.closeTo(value, 4));
  expect(stream.antialiased).toBe(true);
  expect([...block.logScales].map(Math.exp)).toEqual(near([13, 15, 20, 5, 9, 16]));
  expect([...block.opacities]).toEqual(near([(0.5 * 5 * 9 * 16) / (13 * 15 * 20), 0.5]));
});
