import { Document, NodeIO } from '@gltf-transform/core';
import { readPng } from './cli/files.ts';
import { test as cliTest } from './cli/fixtures.ts';
import { expect, test } from './page/fixtures.ts';
import { write } from './page/scene-files.ts';

/** An upright triangle. In one clip its node comes 1 nearer each second; in the other, a morph takes it 1 away. */
async function movingGlb() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, values) =>
    document.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', [-1, -1, 0, 1, -1, 0, 0, 1, 0]))
    .addTarget(
      document.createPrimitiveTarget().setAttribute('POSITION', accessor('VEC3', [0, 0, -2, 0, 0, -2, 0, 0, -2])),
    );
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(node);
  const drive = (animation, path, output) => {
    const sampler = document
      .createAnimationSampler()
      .setInput(accessor('SCALAR', [0, 2]))
      .setOutput(output);
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
    animation.addSampler(sampler).addChannel(channel);
  };
  const [come, go] = ['Come', 'Go'].map((name) => document.createAnimation(name));
  drive(come, 'translation', accessor('VEC3', [0, 0, 0, 0, 0, 2]));
  drive(come, 'weights', accessor('SCALAR', [0, 0]));
  drive(go, 'weights', accessor('SCALAR', [0, 1]));
  return new NodeIO().writeBinary(document);
}

test('the timeline poses each copy by its own clip, picking follows, and a reload keeps it all', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  const timeline = page.getByRole('group', { name: 'Timeline' });
  const state = () => page.evaluate(() => window.tessera.timeline());
  const pickedZ = async () => {
    await app.idle();
    const { width, height } = await app.canvas.boundingBox();
    return (await page.evaluate(([x, y]) => window.tessera.pick(x, y), [width / 2, height / 2])).point[2];
  };
  await expect(timeline).toBeHidden();
  await app.drop(write('moving.glb', await movingGlb()));
  const [first] = await app.nodes();
  await page.evaluate((id) => window.tessera.transform(id, { position: [0, 0, 0], scale: [1, 1, 1] }), first.id);
  await app.setCamera({ position: [0, 0, 8], target: [0, 0, 0] });
  expect(await state()).toEqual({ seconds: undefined, duration: 2, loop: true, playing: false });

  await timeline.getByRole('slider', { name: 'Time' }).fill('1');
  for (const key of ['PageUp', 'ArrowLeft']) await page.keyboard.press(key);
  expect(await pickedZ()).toBeCloseTo(1.3, 3);
  await timeline.getByLabel('Clip of moving.glb').selectOption('Go');
  expect(await pickedZ()).toBeCloseTo(-1.3, 3);
  await page.evaluate((id) => {
    const [copy] = window.tessera.duplicate([id]);
    window.tessera.transform(copy, { position: [5, 0, 0] });
    window.tessera.setClip(copy, 'Come');
  }, first.id);
  await timeline.getByRole('button', { name: 'Loop' }).click();
  await app.idle();
  await page.reload();
  expect(await pickedZ()).toBeCloseTo(-1.3, 3);
  expect(await state()).toMatchObject({ seconds: 1.3, loop: false });

  await page.keyboard.press('Space');
  await expect.poll(state).toMatchObject({ seconds: 2, playing: false });
  await app.setCamera({ position: [5, 0, 8], target: [5, 0, 0] });
  expect(await pickedZ()).toBeCloseTo(2, 3);
  await page.keyboard.press('Shift+Space');
  expect(await pickedZ()).toBeCloseTo(0, 3);
});

cliTest('render --time draws the pose at that time', async ({ cli }) => {
  const camera = {
    width: 32,
    height: 32,
    fx: 32,
    fy: 32,
    position: [0, 0, 4],
    rotation: [
      [1, 0, 0],
      [0, -1, 0],
      [0, 0, -1],
    ],
  };
  await cli.write({ 'moving.glb': await movingGlb(), 'cameras.json': JSON.stringify([camera]) });
  await cli.succeeds('render moving.glb --camera cameras.json --time 1.5 --background 1,0,0 -o out.png');
  const { data } = await readPng(cli.path('out.png'));
  const covered = data.filter((green, i) => i % 4 === 1 && green > 80).length;
  // The triangle has an area of 2, and has come from a depth of 4 to 2.5.
  expect(Math.abs(covered / (2 * (32 / 2.5) ** 2) - 1)).toBeLessThan(0.05);
});
