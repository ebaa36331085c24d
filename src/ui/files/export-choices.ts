import type { ExportFormat } from '../../ops/export-formats.ts';
import type { AssetInfo } from '../../runtime/state.ts';

export interface FormatChoice {
  readonly value: ExportFormat;
  readonly text: string;
  readonly about: string;
}

export type ContentKind = 'meshes' | 'splats' | 'wires' | 'mixed';

/** What each kind of content can be saved as. The first is the default. */
export const FORMAT_CHOICES: Readonly<Record<ContentKind, readonly FormatChoice[]>> = {
  meshes: [
    { value: 'stl', text: 'STL', about: 'For 3D printing: the shape alone, in millimetres, with Z up.' },
    { value: '3mf', text: '3MF', about: 'For 3D printing: the shape and its colours, in millimetres, with Z up.' },
    { value: 'glb', text: 'GLB', about: 'For the web and game engines, with materials and textures.' },
    { value: 'obj', text: 'OBJ', about: 'For modelling tools, with the names of objects and parts.' },
    { value: 'ply', text: 'PLY', about: 'For scanning tools. Materials and textures become vertex colours.' },
  ],
  splats: [
    { value: 'sog', text: 'SOG', about: 'Small and faithful, for sending and for the web.' },
    { value: 'spz', text: 'SPZ', about: 'Niantic’s small format. Quicker to write than SOG, and coarser.' },
    { value: 'compressed.ply', text: 'Compressed', about: 'SuperSplat’s compressed PLY, about a quarter of a PLY.' },
    { value: 'ply', text: 'PLY', about: 'Loses nothing, and every splat tool reads it. The largest file.' },
    { value: 'glb', text: 'GLB', about: 'glTF with KHR_gaussian_splatting. Viewers without it show points.' },
  ],
  wires: [
    { value: 'ply', text: 'PLY', about: 'For scanning tools: points or lines, with their colours.' },
    { value: 'obj', text: 'OBJ', about: 'For modelling tools: points or lines, with their colours.' },
    { value: 'glb', text: 'GLB', about: 'For the web and game engines.' },
  ],
  mixed: [
    {
      value: 'glb',
      text: 'GLB',
      about:
        'Only glTF holds meshes and splats together. Viewers without KHR_gaussian_splatting show splats as points.',
    },
  ],
};

export function contentKind(infos: readonly AssetInfo[]): ContentKind {
  const hasTriangles = infos.some(({ triangles }) => triangles > 0);
  if (!infos.some(({ splats }) => splats > 0)) return hasTriangles ? 'meshes' : 'wires';
  return hasTriangles || infos.some(({ points, segments }) => points + segments > 0) ? 'mixed' : 'splats';
}
