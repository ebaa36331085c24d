import { isLitView, type Finish } from '../geometry/looks/mesh-display.ts';
import type { Scene } from '../scene/document.ts';
import type { RuntimeState } from './state.ts';

/** Unless the scene says, only CAD parts get edge lines: on a scan they would be noise. */
export function showsEdges({ view, nodes }: Scene, assets: RuntimeState['assets']): boolean {
  const meshes = nodes.filter(({ visible, asset }) => visible && assets[asset]?.triangles > 0);
  return view.edges ?? (meshes.length > 0 && meshes.every(({ asset }) => assets[asset].tolerance));
}

/** The shadows and lines that the scene asks for. */
export function finishOf(scene: Scene, assets: RuntimeState['assets']): Finish {
  const { meshView, occlusion = true, shadows = true, groundShadow = true } = scene.view;
  return {
    occlusion: occlusion && isLitView(meshView),
    shadows: shadows && isLitView(meshView),
    ground: groundShadow,
    pool: !scene.environment?.backdrop,
    edges: showsEdges(scene, assets),
  };
}
