import { MESH_VIEWS, type MeshViewMode } from '../geometry/looks/mesh-display.ts';
import { showsEdges } from '../runtime/finish.ts';
import { setView } from '../workbench/view/view-settings.ts';
import { withScene, type Command } from './command.ts';
import { workbench } from './page-workbench.ts';

export interface ShadingCommand extends Command {
  readonly isOn: () => boolean;
}

const VIEW_LABELS: Readonly<Record<MeshViewMode, string>> = {
  lit: 'Materials',
  clay: 'Clay',
  checker: 'UV checker',
  normals: 'Normals',
  baseColor: 'Base colour',
  roughness: 'Roughness',
  metallic: 'Metalness',
  occlusion: 'Baked occlusion',
  emissive: 'Emission',
};

const showing = (view: MeshViewMode): ShadingCommand => ({
  ...withScene({
    label: VIEW_LABELS[view],
    keywords: 'show meshes as view channel',
    run: () => setView(workbench, { meshView: view }),
  }),
  isOn: () => (workbench.scene.view.meshView ?? 'lit') === view,
});

export const MESH_VIEW_COMMANDS = Object.fromEntries(MESH_VIEWS.map((view) => [`${view}View`, showing(view)]));

function toggle(
  label: string,
  name: 'occlusion' | 'shadows' | 'groundShadow' | 'edges',
  isOn = (): boolean => workbench.scene.view[name] ?? true,
): ShadingCommand {
  return { ...withScene({ label, run: () => setView(workbench, { [name]: !isOn() }) }), isOn };
}

export const FINISH_COMMANDS = {
  occlusion: toggle('Ambient occlusion', 'occlusion'),
  shadows: toggle('Shadows', 'shadows'),
  groundShadow: toggle('Ground shadow', 'groundShadow'),
  edges: toggle('Edge lines', 'edges', () => showsEdges(workbench.scene, workbench.session.getState().assets)),
};
