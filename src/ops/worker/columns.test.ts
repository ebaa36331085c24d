import { expect, test } from 'vitest';
import { buffersIn } from '../../formats/bytes/buffers-in.ts';
import { assemblyOf } from '../../geometry/models/test-assembly.ts';
import { fromColumns, inColumns } from './columns.ts';

function assembly() {
  const model = assemblyOf(Array.from({ length: 1200 }, (_, id) => [`part ${id}`, id > 0 ? 0 : -1, id / 3]));
  const shared = Float32Array.from({ length: 9 * 1200 }, (_, at) => at);
  const primitives = model.parts.map((_, id) => ({
    kind: id % 2 ? 'triangles' : 'points',
    positions: shared.subarray(9 * id, 9 * id + 9),
    bounds: { min: [Infinity, -0, id], max: [1, 2, 3] },
    ...(id % 500 === 0 && { uvs: id > 0 ? [shared.subarray(id, id + 6)] : [], colors: Uint8Array.of(id), flag: true }),
  }));
  return { ...model, primitives };
}

test('a model crosses with all its fields, as a few buffers', () => {
  const message = inColumns({ objects: [{ model: assembly() }] });
  const transfer = buffersIn(message);
  expect(transfer.length).toBeLessThan(50);
  expect(fromColumns(structuredClone(message, { transfer }))).toEqual({ objects: [{ model: assembly() }] });
});

test('what holds no long list is left as it is', () => {
  const asset = { files: [{ path: 'a' }], parts: [1, 2] };
  const { objects } = inColumns({ objects: [{ asset, model: assembly() }, { asset }] });
  expect([objects[0].asset, objects[1].asset].every((each) => each === asset)).toBe(true);
});
