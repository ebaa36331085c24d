import * as bounds from '../../geometry/maths/bounds.ts';
import { framingBounds, type Model } from '../../geometry/models/model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { AssetId, SceneDocument, SceneNode } from '../../scene/document.ts';
import { roughBounds } from '../../scene/rough-bounds.ts';
import type { StoredStep } from '../../scene/schema/splat-edits.ts';

const gap = (a: bounds.Bounds, b: bounds.Bounds | undefined): number =>
  b ? vec3.distance(a.min, b.min) + vec3.distance(a.max, b.max) : Infinity;

/**
 * The first release ignored the axes that some SPZ files declare, and its scenes hold transforms, crops and notes that
 * were made for the splats as it read them. Such a scene is known by the rough bounds that it stored for the file. Its
 * objects get a first step that puts their splats back there, so that all else fits.
 */
export function withFormerAxes(document: SceneDocument, modelOf: (asset: AssetId) => Model | undefined): SceneDocument {
  const migrated = (node: SceneNode): SceneNode => {
    const [model, stored] = [modelOf(node.asset), document.assets[node.asset].bounds];
    const matrix = model?.splats.length === 1 ? model.splats[0].formerAxes : undefined;
    // A step without a mask would also turn the files that were merged into the object.
    if (!model || !matrix || !stored || node.splatEdits?.joined?.some(({ asset }) => asset !== node.asset)) return node;
    const box = framingBounds(model);
    if (!(gap(stored, roughBounds(bounds.transform(box, matrix))) < gap(stored, roughBounds(box)))) return node;
    const step: StoredStep = { kind: 'transform', matrix: matrix.filter((_, at) => at % 4 < 3) };
    return { ...node, splatEdits: { ...node.splatEdits, steps: [step, ...(node.splatEdits?.steps ?? [])] } };
  };
  return { ...document, nodes: document.nodes.map(migrated) };
}
