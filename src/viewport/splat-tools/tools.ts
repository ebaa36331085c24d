import type { PointerTool } from '../pointer-tool.ts';
import { COLOR_TOOL, POINTS_TOOL } from './click-tools.ts';
import { OutlineTool } from './outline-tool.ts';
import { selectionGizmo } from './selection-frame.ts';
import { splatToolStore, type SplatTool } from './store.ts';
import { placeVolume, takeUpVolume, VolumeTool } from './volume-tool.ts';

export function pointerToolFor(tool: SplatTool): PointerTool {
  switch (tool) {
    case 'rectangle':
    case 'lasso':
    case 'brush':
      return new OutlineTool(tool);
    case 'color':
      return COLOR_TOOL;
    case 'sphere':
    case 'box':
      return new VolumeTool();
    case 'level':
    case 'ruler':
      return POINTS_TOOL;
    default:
      return selectionGizmo(tool);
  }
}

export function chooseSplatTool(tool: SplatTool): void {
  // A gizmo is meant for what shows as selected.
  if (tool === 'move' || tool === 'rotate' || tool === 'scale') takeUpVolume();
  const { volume, tool: before } = splatToolStore.getState();
  // A volume that was left somewhere else long ago would be out of sight.
  const kept = before === 'sphere' || before === 'box' ? volume : undefined;
  splatToolStore.setState({ tool, points: [], volume: kept, volumePending: false, volumeGizmo: 'move' });
  if (tool === 'sphere' || tool === 'box') placeVolume();
}
