/** For tests and the manual's pictures: a small STEP assembly of flat-faced parts, in millimetres with Z up. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { product, stepFile, use } from './test-cad.ts';

interface TurnedPart {
  readonly name: string;
  readonly sides: number;
  /** Radius and height of each ring of corners, from the bottom up. */
  readonly rings: readonly (readonly [number, number])[];
  readonly places: readonly Vec3[];
}

// prettier-ignore
const PARTS: readonly TurnedPart[] = [
  { name: 'plate', sides: 4, rings: [[56, 0], [56, 6], [54, 8]], places: [[0, 0, 0]] },
  { name: 'hub', sides: 24, rings: [[22, 0], [22, 5], [14, 7], [14, 20], [12, 22]], places: [[0, 0, 8]] },
  { name: 'shaft', sides: 24, rings: [[6, 0], [6, 22], [5, 23]], places: [[0, 0, 30]] },
  {
    name: 'bolt',
    sides: 6,
    rings: [[3, -7], [3, 0], [6, 0], [6, 4], [5, 5]],
    places: [[-29, -29, 8], [29, -29, 8], [29, 29, 8], [-29, 29, 8]],
  },
];

/** Its faces, each wound to look outwards. */
function facesOf({ sides, rings }: TurnedPart): Vec3[][] {
  const corners = rings.map(([radius, z]) =>
    Array.from({ length: sides }, (_, i): Vec3 => {
      const angle = (2 * Math.PI * (i + 0.5)) / sides;
      return [radius * Math.cos(angle), radius * Math.sin(angle), z];
    }),
  );
  const walls = corners.slice(1).flatMap((upper, ring) => {
    const lower = corners[ring];
    return upper.map((_, i) => [lower.at(i - 1)!, lower[i], upper[i], upper.at(i - 1)!]);
  });
  return [corners[0].toReversed(), ...walls, corners.at(-1)!];
}

/** A plate with four bolts, a hub and a shaft. None has a colour. */
export function stepMount(): string {
  const [ids, first] = [new Map<string, string>(), 1000];
  const add = (entity: string): string => ids.get(entity) ?? ids.set(entity, `#${first + ids.size}`).get(entity)!;
  const triple = (kind: string, values: Vec3): string => add(`${kind}('',(${values.map((v) => v.toFixed(9)).join()}))`);
  const face = (corners: readonly Vec3[]): string => {
    const [along, next] = [1, 2].map((i) => vec3.normalize(vec3.subtract(corners[i], corners[0])));
    const points = corners.map((corner) => triple('CARTESIAN_POINT', corner));
    const axes = [vec3.normalize(vec3.cross(along, next)), along].map((each) => triple('DIRECTION', each));
    const plane = add(`PLANE('',${add(`AXIS2_PLACEMENT_3D('',${points[0]},${axes.join()})`)})`);
    const bound = add(`FACE_OUTER_BOUND('',${add(`POLY_LOOP('',(${points.join()}))`)},.T.)`);
    return add(`FACE_SURFACE('',(${bound}),${plane},.T.)`);
  };
  const parts = PARTS.map((part, at) => {
    const solid = add(`FACETED_BREP('',${add(`CLOSED_SHELL('',(${facesOf(part).map(face).join()}))`)})`);
    const id = 100 * (at + 1);
    const uses = part.places.map((place, i) => use(id + 10 * (i + 1), place, 50, id, 11));
    return product(id, part.name, `FACETED_BREP_SHAPE_REPRESENTATION('',(#13,${solid}),#8)`) + uses.join('');
  });
  const shapes = Array.from(ids, ([entity, id]) => `${id}=${entity};`).join('\n');
  return stepFile(shapes + product(50, 'mount', "SHAPE_REPRESENTATION('',(#13),#8)") + parts.join(''));
}
