import { textureNames } from '../geometry/looks/texture-names.ts';
import { elementCount, type Primitive } from '../geometry/meshes/mesh.ts';
import { framingBounds, splatSetsOf, type Model } from '../geometry/models/model.ts';
import { fullBounds } from '../geometry/models/placed-bounds.ts';
import { pointContents } from '../geometry/points/point-contents.ts';
import type { AssetInfo } from './state.ts';

export function assetInfoOf(model: Model, fileBytes: number, uploadWarnings: readonly string[]): AssetInfo {
  const placed = model.placements.map(({ primitive }) => model.primitives[primitive]);
  const count = (kind: Primitive['kind']): number =>
    placed.reduce((sum, primitive) => sum + (primitive.kind === kind ? elementCount(primitive) : 0), 0);
  const sets = splatSetsOf(model);
  return {
    splats: sets.reduce((sum, splats) => sum + splats.count, 0),
    shDegree: Math.max(0, ...sets.map((splats) => splats.shDegree)),
    ...(model.levels && { isStreamed: true }),
    triangles: count('triangles'),
    segments: count('lines'),
    points: count('points'),
    ...(count('points') > 0 && { pointContents: pointContents(model) }),
    textures: textureNames(model),
    ...(model.variants && { variants: model.variants.map(({ name }) => name) }),
    lights: model.lights,
    clips: model.rig?.clips.map(({ name, seconds }) => ({ name, seconds })),
    bounds: framingBounds(model),
    ...(sets.length > 0 && { fullBounds: fullBounds(model) }),
    ...(model.tolerance && { tolerance: model.tolerance }),
    upAxis: model.upAxis,
    ...(model.millimetresPerUnit && { millimetresPerUnit: model.millimetresPerUnit }),
    fileBytes,
    warnings: [...model.warnings, ...uploadWarnings],
  };
}
