import { validateBytes } from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import * as mat4 from '../geometry/maths/mat4.ts';
import { mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import { MESH_FORMATS } from './export-formats.ts';
import { exportMesh } from './export-mesh.ts';
import { describeMesh, describeModel } from './info.ts';
import { roughScan } from './samples/rough-scan.ts';
import { bytesOf, open, trianglesOf } from './test-files.ts';

const model = await open(await roughScan({ segments: 8 }));
const { mesh } = mergeTriangles(model);
const exported = async (format, transform) => ({
  path: `a.${format}`,
  blob: await exportMesh(mesh, format, { transform }),
});

describe.each(MESH_FORMATS)('%s', (format) => {
  test('reads back exactly', async () => {
    expect(trianglesOf(await open(await exported(format)))).toEqual(trianglesOf(model));
  });

  test('a mirrored mesh keeps its outside', async () => {
    const { volume } = describeModel(
      await open(await exported(format, mat4.compose([0, 0, 0], [0, 0, 0, 1], [-2, 1, 1]))),
    ).mesh;
    expect(volume).toBeCloseTo(2 * describeMesh(mesh).mesh.volume, 5);
  });

  test('far out, it keeps all the precision that the format has', async () => {
    const [[corner]] = trianglesOf(await open(await exported(format, mat4.translation([5e6 + 0.001, 0, 0]))));
    expect(corner[0]).toBeCloseTo(trianglesOf(model)[0][0][0] + 5e6 + 0.001, format === 'stl' ? 0 : 5);
  });
});

test('a GLB passes the Khronos validator', async () => {
  const { issues } = await validateBytes(await bytesOf(await exported('glb', mat4.translation([5e6, 0, 0]))));
  expect(issues).toMatchObject({ numErrors: 0, numWarnings: 0 });
});

test('an empty mesh is not exported', async () => {
  await expect(exportMesh({ positions: new Float32Array(0), indices: new Uint32Array(0) }, 'glb')).rejects.toThrow(
    'no triangles',
  );
});
