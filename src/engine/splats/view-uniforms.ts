/** What `shaders/splats/project.wesl` is told of the view and of each object, worked out in doubles. */
import * as bounds from '../../geometry/maths/bounds.ts';
import { lensOf, principalPoint, wholePicture, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import { MAX_SECTIONS, type SectionPlane } from '../../geometry/meshes/section.ts';
import { LOW_PASSES, type LowPass, type SplatFilter, type SplatViewMode } from '../../geometry/splats/splat-display.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { GpuSplats } from './gpu-splats.ts';

export interface SplatObject {
  readonly splats: GpuSplats;
  readonly worldFromModel: mat4.Mat4;
}

export interface SplatView {
  readonly objects: readonly SplatObject[];
  readonly camera: Camera;
  readonly splatScale: number;
  readonly maxShDegree: ShDegree;
  readonly splatView?: SplatViewMode;
  readonly splatFilter?: SplatFilter;
  readonly sections?: readonly SectionPlane[];
}

/** Trainers clamp the Jacobian's tangents this far outside the picture, as a share of its side. */
const JACOBIAN_MARGIN = 0.15;
/** From inside a scene, the depth view's white is at this share of the depth of its black. */
const LEAST_SHADED_DEPTH = 1 / 50;

function tangentLimits(camera: Camera): number[] {
  if (camera.orthographic) return [0, 0, 0, 0];
  const [cx, cy] = principalPoint(camera);
  const { x, y, width, height } = wholePicture(camera);
  return [-JACOBIAN_MARGIN, 1 + JACOBIAN_MARGIN].flatMap((share) => [
    (x + share * width - cx) / camera.fx,
    (y + share * height - cy) / camera.fy,
  ]);
}

/** The view depths that the depth view shows as white and as black. Stray splats have no say. */
export function shadedDepths({ objects, camera }: Pick<SplatView, 'objects' | 'camera'>): [number, number] {
  const viewFromWorld = mat4.invert(camera.worldFromView);
  const { min, max } = objects
    .map(({ splats, worldFromModel }) =>
      bounds.transform(splats.coreBounds, mat4.multiply(viewFromWorld, worldFromModel)),
    )
    .reduce(bounds.union, bounds.EMPTY);
  const black = Math.max(max[2], camera.near);
  return [Math.min(Math.max(min[2], LEAST_SHADED_DEPTH * black), 0.999 * black), black];
}

export function viewUniforms(view: SplatView): StructFields {
  const { camera, splatView = 'color', sections = [] } = view;
  const viewFromWorld = mat4.invert(camera.worldFromView);
  const cutting = sections.slice(0, MAX_SECTIONS).filter(({ sparesSplats }) => !sparesSplats);
  const planes = cutting.map((section) => {
    const normal = mat4.transformDirection(viewFromWorld, section.normal);
    return [...normal, -vec3.dot(normal, mat4.transformPoint(viewFromWorld, section.point))];
  });
  const depths = splatView === 'depth' ? shadedDepths(view) : undefined;
  return {
    sections: Array.from({ length: MAX_SECTIONS }, (_, index) => planes[index] ?? [0, 0, 0, 0]),
    sectionCount: planes.length,
    lens: lensOf(camera),
    tangentLimits: tangentLimits(camera),
    sizePx: [camera.width, camera.height],
    depthShades: depths ? [Math.log(depths[0]), 1 / Math.log(depths[1] / depths[0])] : [0, 0],
    splatScale: splatView === 'centers' ? 0 : view.splatScale,
    showsOutlines: showsOutlines(view),
  };
}

const showsOutlines = ({ splatView }: SplatView): boolean => splatView === 'centers' || splatView === 'rings';

function lowPassOf(view: SplatView, { antialiased }: GpuSplats): LowPass {
  const { splatFilter = 'auto' } = view;
  if (showsOutlines(view)) return LOW_PASSES.classic;
  return LOW_PASSES[splatFilter === 'auto' ? (antialiased ? 'antialiased' : 'classic') : splatFilter];
}

/** An upper bound on the largest singular value (Gershgorin's, on M'M), exact for rotations with scales. */
function stretchOf(matrix: mat4.Mat4): number {
  const axes = [0, 1, 2].map((index) => mat4.column(matrix, index));
  return Math.sqrt(
    Math.max(...axes.map((axis) => axes.reduce((sum, other) => sum + Math.abs(vec3.dot(axis, other)), 0))),
  );
}

export function objectUniforms(view: SplatView, { splats, worldFromModel }: SplatObject): StructFields {
  const worldFromStored = mat4.multiply(worldFromModel, mat4.translation(splats.origin));
  const viewFromStored = mat4.multiply(mat4.invert(view.camera.worldFromView), worldFromStored);
  const storedFromView = mat4.invert(viewFromStored);
  const cameraPosition = view.camera.orthographic
    ? [...vec3.scale(vec3.normalize(mat4.column(storedFromView, 2)), -1), 0]
    : [...mat4.column(storedFromView, 3), 1];
  return {
    viewFromStored,
    cameraPosition,
    lowPass: lowPassOf(view, splats),
    stretch: stretchOf(viewFromStored),
    // An object scaled flat has no directions of its own to look up.
    shDegree: cameraPosition.every(Number.isFinite) ? Math.min(splats.shDegree, view.maxShDegree) : 0,
    shQuadsPerRow: halvesPerRow(splats.shDegree) / 8,
    hasPalette: splats.hasPalette,
  };
}
