/** Which triangles a 3MF holds as one body. */
import { splitBodies } from '../geometry/meshes/bodies.ts';
import { mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import { topologyOf } from '../geometry/meshes/topology.ts';
import type { Model } from '../geometry/models/model.ts';
import { NO_PART, type PartId } from '../geometry/models/parts.ts';
import { underOneRoot } from '../geometry/models/renumber-parts.ts';
import { measure } from './info.ts';

/** The parts whose own triangles are closed solids. There are none if one is the wall of a cavity, which needs another. */
export function closedParts(model: Model): Set<PartId> {
  const alone = splitBodies({ ...model, parts: model.parts.map((part) => ({ ...part, isBody: true })) });
  const closed = new Set<PartId>();
  for (const { model: own } of alone.length > 1 ? alone : []) {
    const { mesh } = mergeTriangles(own);
    const { boundaryEdges, nonManifoldEdges } = topologyOf(mesh);
    if (boundaryEdges + nonManifoldEdges > 0) continue;
    if (measure(mesh).volume <= 0) return new Set();
    closed.add(own.placements[0].part);
  }
  return closed;
}

/**
 * The model with all its triangles in bodies. Where its file does not tell solids apart, each closed part is one and the
 * rest is another, and all are printed together. Parts without a name take `name`.
 */
export function inBodies(model: Model, name = ''): Model {
  const named = { ...model, parts: model.parts.map((part) => (part.name ? part : { ...part, name })) };
  if (model.placements.every(({ part }) => model.parts[part].isBody)) return named;
  const whole = underOneRoot(
    model.parts.length > 1 ? named : { ...model, parts: [{ ...model.parts[0], name: '' }] },
    name,
  );
  const closed = closedParts(whole);
  const parts = whole.parts.map((part, id) => (closed.has(id) ? { ...part, isBody: true } : part));
  const rest = closed.size > 0 || parts.some(({ isBody }) => isBody) ? parts.length : 0;
  const restPart = { ...parts[0], parent: rest > 0 ? 0 : NO_PART, end: rest + 1, isBody: true };
  return {
    ...whole,
    parts: rest > 0 ? [{ ...parts[0], end: rest + 1 }, ...parts.slice(1), restPart] : [restPart],
    placements: whole.placements.map((each) => (parts[each.part].isBody ? each : { ...each, part: rest })),
  };
}
