import { ExtrudeGeometry, Path, Shape, Vector2 } from 'three';
import * as vec3 from '../../src/geometry/maths/vec3.ts';
import { lumpyStone } from '../../src/ops/samples/scan-pair.ts';
import { write } from '../page/scene-files.ts';

const triples = (values) => Array.from({ length: values.length / 3 }, (_, i) => vec3.at(values, i));

/** Points around a centre, each at the radius that its index gives. */
const ring = (count: number, radiusAt: (index: number) => number, centre = new Vector2()) =>
  Array.from({ length: count }, (_, i) =>
    new Vector2(radiusAt(i), 0).rotateAround(new Vector2(), (2 * Math.PI * i) / count).add(centre),
  );
const circle = (radius: number, centre?: Vector2) => ring(64, () => radius, centre);
const gear = (teeth: number, centre?: Vector2) => ring(4 * teeth, (i) => teeth + (i % 4 < 2 ? 1.5 : -1.5), centre);

/** An outline with holes, raised from one height to another, as an object of an OBJ. */
function prism(name: string, [bottom, top]: number[], outline: Vector2[], ...holes: Vector2[][]): string {
  const shape = Object.assign(new Shape(outline), { holes: holes.map((hole) => new Path(hole)) });
  const { attributes } = new ExtrudeGeometry(shape, { depth: top - bottom, bevelEnabled: false });
  const corners = triples(attributes.position.array).map(([x, y, z]) => `v ${x} ${bottom + z} ${-y}`);
  return [`o ${name}`, ...corners.map((corner, i) => (i % 3 === 2 ? `${corner}\nf -3 -2 -1` : corner))].join('\n');
}

/** A planetary gearbox. */
export function assemblyFile(): string {
  const [planets, pins] = [ring(3, () => 25), ring(6, () => 46)];
  const pinHoles = pins.map((at) => circle(2.5, at));
  const parts = [
    prism('Base', [0, 8], circle(52), circle(5), ...pinHoles),
    prism('Housing', [8, 24], circle(52), gear(38), ...pinHoles),
    prism('Shaft', [0, 70], circle(5)),
    prism('Sun', [24, 36], gear(12), circle(5)),
    ...planets.map((at, i) => prism(`Planet ${i + 1}`, [22, 34], gear(12, at), circle(4, at))),
    prism('Cover', [36, 41], circle(52), circle(34), ...pinHoles),
    ...pins.map((at, i) =>
      prism(
        `Nut ${i + 1}`,
        [47, 52],
        ring(6, () => 5, at),
        circle(2.5, at),
      ),
    ),
  ];
  return write('gearbox.obj', parts.join('\n'));
}

/** A stone, and a scan of it that has a swelling and a dent. */
export function scanAndModelFiles(): string[] {
  const { positions, indices } = lumpyStone(64);
  const faces = triples(indices).map((face) => `f ${face.map((index) => index + 1).join(' ')}`);
  const obj = (points) => [...points.map((point) => `v ${point.join(' ')}`), ...faces].join('\n');
  const bump = (point, towards) => Math.exp(-12 * vec3.distance(vec3.normalize(point), vec3.normalize(towards)) ** 2);
  const scanned = triples(positions).map((point) =>
    vec3.scale(point, 1 + 0.09 * bump(point, [0.2, 0.7, 0.7]) - 0.08 * bump(point, [0.9, 0.1, 0.5])),
  );
  return [write('model.obj', obj(triples(positions))), write('scan.obj', obj(scanned))];
}
