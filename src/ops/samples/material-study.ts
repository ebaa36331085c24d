/** A golden knot on a plinth, among spheres of other materials. */
import { writeGlbParts, type GlbPart } from '../../formats/gltf/write.ts';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { frameAt, polar, sampleGrid, tessellate, TURN, type Surface } from './surface.ts';

const material = (name: string, color: vec3.Vec3, metallic: number, roughness: number): Material => ({
  ...DEFAULT_MATERIAL,
  name,
  baseColor: [...color, 1],
  metallic,
  roughness,
});

const GOLD = material('Gold', [1, 0.71, 0.29], 1, 0.22);
const SLATE = material('Slate', [0.07, 0.08, 0.1], 0, 0.5);
const MARBLE = material('Marble', [0.78, 0.76, 0.72], 0, 0.35);
const SPHERE_MATERIALS = [
  material('Chrome', [0.9, 0.92, 0.95], 1, 0.05),
  material('Red lacquer', [0.7, 0.02, 0.03], 0, 0.12),
  material('Copper', [0.95, 0.5, 0.35], 1, 0.35),
  material('Jade', [0.03, 0.42, 0.25], 0, 0.25),
  material('Chalk', [0.85, 0.85, 0.82], 0, 0.95),
  material('Blue steel', [0.15, 0.35, 0.85], 1, 0.3),
  material('Orange rubber', [0.9, 0.3, 0.02], 0, 0.7),
  material('Violet glaze', [0.25, 0.06, 0.55], 0, 0.15),
];
const SPHERE_RADIUS = 0.2;

/** A superellipse turned about y: a sphere at squareness 2, and a drum with rounded edges well above it. */
function drum(radius: number, halfHeight: number, squareness: number): Surface {
  return (u, v) => {
    const [out, up] = [Math.sin(Math.PI * v), Math.cos(Math.PI * v)];
    const reach = (Math.abs(out) ** squareness + Math.abs(up) ** squareness) ** (-1 / squareness);
    return polar(radius * out * reach, TURN * u, halfHeight * up * reach);
  };
}

function trefoil(u: number): vec3.Vec3 {
  const [around, radius] = [2 * TURN * u + TURN / 4, 0.46 + 0.21 * Math.cos(3 * TURN * u)];
  return [radius * Math.cos(around), radius * Math.sin(around), 0.24 * Math.sin(3 * TURN * u)];
}

const knot: Surface = (u, v) => {
  const middle = trefoil(u);
  const forward = vec3.normalize(vec3.subtract(trefoil(u + 1e-4), middle));
  const side = vec3.normalize(vec3.cross(forward, [0, 0, 1]));
  const outward = vec3.add(
    vec3.scale(side, Math.cos(TURN * v)),
    vec3.scale(vec3.cross(side, forward), Math.sin(TURN * v)),
  );
  return vec3.add(middle, vec3.scale(outward, 0.125));
};

function part(surface: Surface, columns: number, rows: number, look: Material, translation: vec3.Vec3): GlbPart {
  // A pole has no tangents of its own, so normals are taken just inside the ends.
  const normals = sampleGrid((u, v) => frameAt(surface, u, 0.001 + 0.998 * v).normal, columns, rows);
  return {
    shape: { ...tessellate(surface, columns, rows), normals },
    material: look,
    transform: mat4.translation(translation),
  };
}

/** `segments` is the number around a sphere; the whole has about 22 times its square in triangles. */
export async function materialStudy({ segments = 64 } = {}): Promise<SourceFile> {
  const half = Math.ceil(segments / 2);
  const spheres = SPHERE_MATERIALS.map((look, i) => {
    const place = polar(1.08, (TURN * (i + 0.5)) / SPHERE_MATERIALS.length, 0.12 + SPHERE_RADIUS);
    return part(drum(SPHERE_RADIUS, SPHERE_RADIUS, 2), segments, half, look, place);
  });
  const blob = await writeGlbParts([
    part(drum(1.5, 0.06, 24), 2 * segments, segments, SLATE, [0, 0.06, 0]),
    part(drum(0.62, 0.1, 16), 2 * segments, segments, MARBLE, [0, 0.21, 0]),
    part(knot, 6 * segments, half, GOLD, [0, 0.9, 0]),
    ...spheres,
  ]);
  return { path: 'material-study.glb', blob };
}
