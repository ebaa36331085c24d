import { beginSplatEditing } from '../../workbench/splats/summary.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import type { PointerTool } from '../pointer-tool.ts';
import { colorTool, pointsTool } from './click-tools.ts';
import { OutlineTool } from './outline-tool.ts';
import { keepFrameOnSelection, selectionGizmo } from './selection-frame.ts';
import { splatToolStore, type SplatTool } from './store.ts';
import { placeVolume, previewVolume, takeUpVolume, VolumeTool } from './volume-tool.ts';

export function pointerToolFor(workbench: Workbench, tool: SplatTool): PointerTool {
  switch (tool) {
    case 'rectangle':
    case 'lasso':
    case 'brush':
      return new OutlineTool(workbench, tool);
    case 'color':
      return colorTool(workbench);
    case 'sphere':
    case 'box':
      return new VolumeTool(workbench);
    case 'level':
    case 'ruler':
      return pointsTool(workbench);
    default:
      return selectionGizmo(workbench, tool);
  }
}

export function chooseSplatTool(workbench: Workbench, tool: SplatTool): void {
  // A gizmo is meant for what shows as selected.
  if (tool === 'move' || tool === 'rotate' || tool === 'scale') takeUpVolume(workbench);
  const { volume, tool: before } = splatToolStore(workbench).getState();
  // A volume that was left somewhere else long ago would be out of sight.
  const kept = before === 'sphere' || before === 'box' ? volume : undefined;
  splatToolStore(workbench).setState({ tool, points: [], volume: kept, volumePending: false, volumeGizmo: 'move' });
  if (tool === 'sphere' || tool === 'box') placeVolume(workbench);
}

/** Keeps the viewport in step with the splat tools, until the function that it returns is called. */
export function beginSplatTools(workbench: Workbench): () => void {
  const stops = [
    splatToolStore(workbench).subscribe(workbench.runtime.screen.present),
    previewVolume(workbench),
    keepFrameOnSelection(workbench),
    beginSplatEditing(workbench),
  ];
  return () => stops.forEach((stop) => stop());
}
