/** What can be written. Each name is also the file's ending. */
export const MESH_FORMATS = ['stl', '3mf', 'obj', 'ply', 'glb'] as const;
export const SPLAT_FORMATS = ['ply', 'compressed.ply', 'sog', 'spz', 'splat', 'glb'] as const;
/** A `.gltf` is a GLB as text. */
export const EXPORT_FORMATS = [...new Set([...SPLAT_FORMATS, ...MESH_FORMATS]), 'gltf'] as const;

export type MeshFormat = (typeof MESH_FORMATS)[number];
export type SplatFormat = (typeof SPLAT_FORMATS)[number];
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const isMeshFormat = (format: string): format is MeshFormat => MESH_FORMATS.some((each) => each === format);
export const isSplatFormat = (format: string): format is SplatFormat => SPLAT_FORMATS.some((each) => each === format);
