/** Several objects, of any kind, as one file. Both the page and `tessera convert` end here. */
import { refuse } from '../formats/format-error.ts';
import { GLTF_FROM_TRAINER } from '../formats/gltf/splat-attributes.ts';
import { gltfFromGlb } from '../formats/gltf/write-text.ts';
import { joinModels } from '../geometry/models/join-models.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { isOpen } from '../geometry/meshes/is-open.ts';
import { movedModel, type Model } from '../geometry/models/model.ts';
import { shownModel } from '../geometry/models/shown-model.ts';
import { isMeshFormat, isSplatFormat, type ExportFormat } from './export-formats.ts';
import type { ExportOptions } from './export-mesh.ts';
import { exportModel, type NamedModel } from './export-model.ts';
import type { ObjOptions } from './export-obj.ts';
import { exportWithProvenance } from './export-provenance.ts';
import { exportSplats, type SplatExportOptions } from './export-splats.ts';
import { exportGltf, type ExportObject, type GltfOptions } from './gltf-export/export-gltf.ts';
import { inBodies } from './print-bodies.ts';
import { shownStreams } from './shown-streams.ts';

export type { ExportObject };

export interface ObjectsOptions
  extends Omit<SplatExportOptions, 'meshes'>, Omit<ExportOptions, 'transform'>, GltfOptions, ObjOptions {
  /** The transforms lead to axes with +Y up. Otherwise splats that are alone are taken to be in the trainers' axes. */
  readonly upright?: boolean;
}

const openMeshWarning = (name = 'the mesh'): string =>
  `${name} is open, and may not print as it looks. Repair in the Export panel, or "tessera repair", closes it.`;

/** In a 3MF each object is a body of its own, or several, so that objects that touch are not welded. */
function joined(objects: readonly NamedModel[], format: ExportFormat): Model {
  // The bodies of a lone 3MF need no other names than those that they came with.
  const { parts, placements } = objects[0].model;
  const addsBodies = format === '3mf' && (objects.length > 1 || placements.some(({ part }) => !parts[part].isBody));
  return joinModels(
    objects.map(({ name, model, transform }) => movedModel(addsBodies ? inBodies(model, name) : model, transform)),
  );
}

async function writeObjects(
  objects: readonly ExportObject[],
  format: ExportFormat,
  options: ObjectsOptions,
): Promise<Blob> {
  const { upright, lights = [] } = options;
  const shown = objects.map(({ name, model, transform, streams, ...showing }) => ({
    name,
    transform,
    model: shownModel(model, showing),
    streams: shownStreams(model, streams, showing),
  }));
  const meshes = shown.filter(({ model }) => model.placements.length > 0);
  if (shown.every(({ streams }) => streams.length === 0) && meshes.length === 0) refuse('there is nothing to export');
  const hasAxesOfGltf = upright || (format === 'glb' && meshes.length + lights.length > 0);
  const trainerFromPlaced = hasAxesOfGltf ? GLTF_FROM_TRAINER : mat4.IDENTITY;
  const { glb, withSplats } =
    format === 'glb'
      ? await exportGltf(objects, mat4.multiply(GLTF_FROM_TRAINER, trainerFromPlaced), options)
      : { withSplats: shown.filter(({ streams }) => streams.length > 0) };
  if (withSplats.length === 0) {
    if (!isMeshFormat(format)) refuse(`a .${format} file holds only splats, and there are none`);
    if (format === 'obj') return (await import('./export-obj.ts')).exportObj(meshes, joined(meshes, format), options);
    for (const { name, model } of format === 'stl' || format === '3mf' ? meshes : [])
      if (await isOpen(model)) options.warn?.(openMeshWarning(meshes.length > 1 ? name : undefined));
    return glb ?? exportModel(joined(meshes, format), format, options);
  }
  if (meshes.length > 0 && !glb) refuse('only a .glb or a .gltf holds both splats and meshes');
  if (!isSplatFormat(format)) refuse(`a .${format} file cannot hold splats; remesh them to get a surface`);
  const parts = withSplats.flatMap(({ streams, transform }) =>
    streams.map((stream) => ({ stream, transform: mat4.multiply(trainerFromPlaced, transform) })),
  );
  return exportSplats(parts, format, { ...options, meshes: glb, keepsUpAxis: !hasAxesOfGltf });
}

export async function exportObjects(
  objects: readonly ExportObject[],
  format: ExportFormat,
  options: ObjectsOptions = {},
): Promise<Blob> {
  if (format === 'gltf') return gltfFromGlb(await exportObjects(objects, 'glb', options));
  const turnsSplats = options.upright && objects.some(({ streams }) => streams.length > 0);
  const fileFromPlaced = turnsSplats ? GLTF_FROM_TRAINER : mat4.IDENTITY;
  return exportWithProvenance(objects, format, { ...options, fileFromPlaced }, (aligned, credits) =>
    writeObjects(aligned, format, { ...options, credits }),
  );
}
