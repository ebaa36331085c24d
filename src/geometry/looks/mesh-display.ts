/** What the rasteriser shows on triangles. `shaders/raster/mesh_views.wesl` numbers them in this order. */
export const MESH_VIEWS = [
  'lit',
  'clay',
  'checker',
  'normals',
  'baseColor',
  'roughness',
  'metallic',
  'occlusion',
  'emissive',
] as const;
export type MeshViewMode = (typeof MESH_VIEWS)[number];

/** The other views show a value as it is, so no shadow may darken them. */
export const isLitView = (view: MeshViewMode = 'lit'): boolean => MESH_VIEWS.indexOf(view) <= 2;

/** What the rasteriser adds to a picture of triangles. All that is left out is off. */
export interface Finish {
  /** Ambient occlusion: creases and holes get less of the panorama's light. */
  readonly occlusion?: boolean;
  /** Triangles shade each other from the panorama's brightest light and from punctual lights. */
  readonly shadows?: boolean;
  /** An unseen floor under the lowest point shows their shadows. */
  readonly ground?: boolean;
  /** A faint pool of light on that floor, without which a shadow cannot be seen on a dark background. */
  readonly pool?: boolean;
  /** Lines along creases and outlines. */
  readonly edges?: boolean;
}

export const addsAnything = ({ occlusion, shadows, ground, edges }: Finish = {}): boolean =>
  !!(occlusion || shadows || ground || edges);

/** How far from a pixel ambient occlusion looks, in a picture of this height. */
export const occlusionRadiusPx = (heightPx: number): number => Math.min(256, heightPx / 9);
