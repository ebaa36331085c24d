import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { test } from '@playwright/test';

/** Writes a file in the running test's own folder. */
export function write(name: string, content: string | Uint8Array): string {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Corner i lies on the far side of axis a when bit a of i is set. Each face runs anticlockwise from outside. */
const BOX_FACES = [0o0462, 0o1375, 0o0154, 0o2673, 0o0231, 0o4576].map((face) =>
  [9, 6, 3, 0].map((shift) => (face >> shift) & 7),
);
const boxCorners = (min, max) =>
  Array.from({ length: 8 }, (_, i) => [0, 1, 2].map((axis) => ((i >> axis) & 1 ? max : min)[axis]));

export function boxObj(min, max): string {
  const vertices = boxCorners(min, max).map((corner) => `v ${corner.join(' ')}`);
  return [...vertices, ...BOX_FACES.map((face) => `f ${face.map((corner) => corner + 1).join(' ')}`), ''].join('\n');
}

/** A cube of side 2 at the origin. */
export const cubeFile = (name = 'cube.obj') => write(name, boxObj([-1, -1, -1], [1, 1, 1]));

/** Z-up and hundreds of units tall, as a scan in millimetres is. */
export const bustFile = () => write('bust.obj', boxObj([-120, -100, -250], [120, 100, 250]));

function trainerPly(rows: number[][]): Buffer {
  const names = 'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3'.split(' ');
  const properties = names.map((name) => `property float ${name}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${rows.length}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(Float32Array.from(rows.flat()).buffer)]);
}

/** An opaque red ball of radius 0.6, as a trainer's PLY. */
export function ballPly(): Buffer {
  const count = 400;
  const rows = Array.from({ length: count }, (_, i) => {
    const height = 1 - (2 * i + 1) / count;
    const [radius, turn] = [Math.sqrt(1 - height ** 2), i * Math.PI * (3 - Math.sqrt(5))];
    const position = [radius * Math.cos(turn), height, radius * Math.sin(turn)].map((part) => 0.6 * part);
    return [...position, 1.4, height - 0.8, -1.2, 6, -2.5, -2.5, -2.5, 1, 0, 0, 0];
  });
  return trainerPly(rows);
}

/** A chequered floor of 10 by 10 at y = 0, with a red wall across it at z = 0, both of flat splats. */
export function yardPly(): Buffer {
  const steps = Array.from({ length: 41 }, (_, step) => step / 4 - 5);
  const shade = (x: number, z: number) => ((Math.floor(x) + Math.floor(z)) % 2 ? 1 : -1);
  const floor = steps.flatMap((x) => steps.map((z) => [x, 0, z, 0, shade(x, z), 0, 6, -1.8, -5, -1.8, 1, 0, 0, 0]));
  const wall = steps.flatMap((x) =>
    steps.slice(20, 30).map((y) => [x, y, 0, 1.4, -1, -1, 6, -1.8, -1.8, -5, 1, 0, 0, 0]),
  );
  return trainerPly([...floor, ...wall]);
}

export const ballFile = () => write('ball.ply', ballPly());

/** A green room around the origin, with a floor and four walls. */
export async function hallFile(): Promise<string> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const triangles = BOX_FACES.toSpliced(3, 1).flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  const material = document.createMaterial().setBaseColorFactor([0.1, 0.6, 0.2, 1]).setMetallicFactor(0);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.from(boxCorners([-4, -1, -3], [4, 2, 3]).flat())))
    .setIndices(accessor('SCALAR', Uint16Array.from(triangles)))
    .setMaterial(material.setDoubleSided(true));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return write('hall.glb', await new NodeIO().writeBinary(document));
}
