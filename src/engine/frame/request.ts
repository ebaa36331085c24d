import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Light } from '../../geometry/looks/light.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import type { Finish, MeshViewMode } from '../../geometry/looks/mesh-display.ts';
import type { Surroundings } from '../../geometry/looks/panorama.ts';
import type { SectionPlane } from '../../geometry/meshes/section.ts';
import type { PointLook } from '../../geometry/points/point-look.ts';
import type { SplatFilter, SplatViewMode } from '../../geometry/splats/splat-display.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { RayKind } from '../bvh/instance.ts';
import type { SplatObject } from '../splats/project.ts';
import type { Region } from '../splats/tiles.ts';
import type { HeatMapPlane } from './heat-map.ts';
import type { GpuModel } from './gpu-model.ts';

export interface FrameObject {
  readonly model: GpuModel;
  readonly worldFromModel: Mat4;
  readonly wireframe?: boolean;
  readonly material?: MaterialOverride;
  readonly points?: PointLook;
  /** The rasteriser tints the meshes of these parts and their descendants. Give the same array while they stay the same. */
  readonly highlighted?: readonly PartId[];
  /** Which rays of the path tracer meet it. Those left out do. Without `shadow` it is in no shadow map either. */
  readonly rays?: Readonly<Partial<Record<RayKind, boolean>>>;
  /** Its meshes, lines and points are drawn only from the first of these columns up to the second. */
  readonly columnsPx?: readonly [number, number];
  /** Where the ground lies under it. By default at its lowest point. */
  readonly groundHeight?: number;
}

export interface FrameSettings {
  /** In display space, 0 to 1. */
  readonly background: Vec3;
  /** In stops. It lights meshes only: splats are never tone-mapped. */
  readonly exposure: number;
  readonly splatScale: number;
  readonly maxShDegree: ShDegree;
  readonly splatView?: SplatViewMode;
  readonly splatFilter?: SplatFilter;
  readonly meshView?: MeshViewMode;
  /** A scene with splats gets no ground, since a capture has its own. */
  readonly finish?: Finish;
  readonly lights: readonly Light[];
  /** Without it, the studio lights the meshes. */
  readonly environment?: Surroundings;
  readonly sections: readonly SectionPlane[];
  readonly heatMap: 'off' | HeatMapPlane;
  /** Keep the three counts per tile, for `readTileCounts`. */
  readonly tileCounts: boolean;
  /** A byte per tile, by rows. Splats are drawn only where it is not zero. */
  readonly tileMask?: Uint8Array;
  /** Only these tiles are drawn, from the splats that reach them. The rest of the picture is left as it was. */
  readonly region?: Region;
}

export const DEFAULT_FRAME_SETTINGS: FrameSettings = {
  background: [0, 0, 0],
  exposure: 0,
  splatScale: 1,
  maxShDegree: 3,
  lights: [],
  sections: [],
  heatMap: 'off',
  tileCounts: false,
};

export interface FrameRequest {
  readonly objects: readonly FrameObject[];
  readonly camera: Camera;
  readonly settings: FrameSettings;
}

/** Each shown set of splats in the order of their slots, with the index of the object that it belongs to. */
export function splatObjectsOf(objects: readonly FrameObject[]): (SplatObject & { readonly object: number })[] {
  return objects
    .flatMap(({ model, worldFromModel }, object) =>
      model.shownSplats(worldFromModel).map((shown) => ({ ...shown, object })),
    )
    .filter(({ splats }) => splats.slotCount > 0);
}
