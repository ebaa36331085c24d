/**
 * The real captures, as they are and turned onto each side about their origins. Their true ups are model-labelled, from
 * pictures of them. The files of a few hundred points, and those in which no up can be seen, are left out.
 */
import { describe, expect, test } from 'vitest';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { directionOf } from '../../geometry/models/model.ts';
import { groupFiles } from '../group-files.ts';
import { openAsset } from '../open.ts';
import { CORPUS, corpusFiles } from '../test-files.ts';
import { judgeContent } from './judge.ts';
import { judgeTaskOf } from './sample.ts';
import { degreesBetween, turnsOntoSides } from './test-shapes.ts';

/** The true up, in how many of the six cases it opens upright, and whether it is a place. */
const CAPTURES = [
  ['splats/garden', '+z', 6, true],
  ['splats/playbot/4_0', '-y', 6],
  ['splats/biker.compressed.ply', '-y', 6],
  ['splats/biker.spz', '-y', 6],
  ['splats/skull.sog', '-y', 6],
  ['splats/guitar.compressed.ply', '-y', 6],
  ['splats/logo-sog-v1', '-y', 6],
  ['survey/room_scan1.pcd', '+z', 6, true],
  ['survey/room_scan2.pcd', '+z', 6, true],
  ['survey/beach.laz', '+z', 5],
  ['survey/simple.las', '+z', 5],
  ['survey/lamppost.pcd', '+z', 1],
  ['survey/bunnyInt21.e57', '+y', 1],
  ['mesh/points/livingroom-fragment.ply', '-y', 6],
  ['mesh/points/livingroom-small.ply', '-y', 5],
  ['mesh/scans/stanford-bunny.obj', '+y', 4],
  ['mesh/scans/nefertiti.obj', '+z', 5],
  ['mesh/scans/igea.ply', '+y', 1],
];

async function taskOf(path) {
  const [asset] = (await groupFiles(await corpusFiles(`data/${path}`))).assets;
  return judgeTaskOf(await openAsset(asset), asset.entry);
}

describe.skipIf(!CORPUS)('real captures', () => {
  test.each(CAPTURES)('%s', { timeout: 120_000 }, async (...[path, axis, least, isPlace]) => {
    const [task, up] = [await taskOf(path), directionOf(axis)];
    const cases = turnsOntoSides(up).map((turn) => {
      const sample = new Float64Array(task.sample.length);
      for (let i = 0; i < sample.length / 3; i++) sample.set(quat.rotate(turn, vec3.at(task.sample, i)), 3 * i);
      const found = judgeContent({ ...task, sample });
      return { ...found, isUpright: degreesBetween(found.up ?? task.usual, quat.rotate(turn, up)) < 5 };
    });
    expect(
      cases.filter((each) => each.up && !each.isUpright),
      'turned the wrong way',
    ).toEqual([]);
    expect(cases.filter(({ isUpright }) => isUpright).length).toBeGreaterThanOrEqual(least);
    expect(cases[0].sight !== undefined, 'seen from inside').toBe(isPlace === true);
  });

  test.each([
    ['architecture/sponza_cd.glb', true],
    ['architecture/dream-apartment.glb', true],
    ['large/carbon-sphere.glb', false],
  ])('%s is seen from inside: %s', { timeout: 120_000 }, async (path, isPlace) => {
    const { up, sight } = judgeContent(await taskOf(`mesh/${path}`));
    expect([up, sight !== undefined]).toEqual([undefined, isPlace]);
  });
});
