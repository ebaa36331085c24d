import { readFile } from 'node:fs/promises';
import { Document, NodeIO } from '@gltf-transform/core';
import { expect } from '@playwright/test';
import { readNpy, writeNpy } from '../src/formats/npy/npy.ts';
import { boxObj, splatPly } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';

const npyBytes = async (data, shape) => new Uint8Array(await writeNpy({ data, shape }).arrayBuffer());

/** A point at (20, 0, 0), scaled by 4, that rises along z by one unit a second. */
function risingPoint() {
  const document = new Document();
  const buffer = document.createBuffer();
  const floats = (type, ...values) =>
    document.createAccessor().setType(type).setArray(Float32Array.from(values)).setBuffer(buffer);
  const points = document
    .createPrimitive()
    .setMode(0)
    .setAttribute('POSITION', floats('VEC3', 0, 0, 0));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(points));
  document.createScene().addChild(node.setScale([4, 4, 4]).setTranslation([20, 0, 0]));
  const sampler = document
    .createAnimationSampler()
    .setInput(floats('SCALAR', 0, 4))
    .setOutput(floats('VEC3', 20, 0, 0, 20, 0, 4));
  const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath('translation');
  document.createAnimation().addSampler(sampler).addChannel(channel.setSampler(sampler));
  return new NodeIO().writeBinary(document);
}

test('raycast meets meshes, sized points in their pose, and splats where they are half opaque', async ({ cli }) => {
  const cases = [
    { ray: [0.5, 1, -4, 0, 0, 2], t: 2 },
    // From inside, and from the surface itself.
    { ray: [0.5, 1, 1, 0, 0, 1], t: 2 },
    { ray: [0.5, 1, 0, 0, 0, 1], t: 3 },
    { ray: [0.5, 1, -4, 0, 0, -1], t: Infinity },
    { ray: [20, 0.3, -4, 0, 0, 1], t: 4 + 1.5 - 0.4 },
    { ray: [20, 0.51, -4, 0, 0, 1], t: Infinity },
    // Each splat stops 80% at its centre, 39% at 0.3 from it, and 22% at 0.4.
    { ray: [10, 0, 0, 0, 0, 1], t: 3 },
    { ray: [10, 0.3, 0, 0, 0, 1], t: 7 },
    { ray: [10, 0.4, 0, 0, 0, 1], t: Infinity },
  ];
  await cli.write({
    'room.obj': boxObj([1, 2, 3]),
    'drone.glb': await risingPoint(),
    'splats/near.ply': splatPly([10, 0, 3], [1, 0, 0]),
    'splats/far.ply': splatPly([10, 0, 7], [0, 1, 0]),
    'rays.npy': await npyBytes(Float32Array.from(cases.flatMap(({ ray }) => ray)), [cases.length, 6]),
  });
  await runSample(cli, 'docs/reference/cli.md#raycast');
  const hits = await readNpy({ path: 'hits.npy', blob: new Blob([await readFile(cli.path('hits.npy'))]) });
  expect(hits).toMatchObject({ shape: [cases.length], data: expect.any(Float32Array) });
  expect([...hits.data]).toEqual(cases.map(({ t }) => expect.closeTo(t, 4)));
});

test('raycast refuses bad rays before it starts a browser', async ({ cli }) => {
  await cli.write({
    'box.obj': boxObj(),
    'flat.npy': await npyBytes(new Float32Array(6), [2, 3]),
    'still.npy': await npyBytes(Float32Array.of(0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 0), [2, 6]),
  });
  await cli.fails('raycast box.obj --rays flat.npy -o hits.npy', 1, /flat\.npy: .*N x 6.*not 2 x 3/);
  await cli.fails('raycast box.obj --rays still.npy -o hits.npy', 1, 'still.npy: Ray 1 needs');
  await cli.fails('raycast box.obj -o hits.npy', 2, '--rays');
});
