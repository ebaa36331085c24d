import { measureFaces } from '../../geometry/health/faces.ts';
import { FLAG, KIND, type FaceTopology } from '../../geometry/health/findings.ts';
import { findFlipped, PROBE_DIRECTION, type ListHits } from '../../geometry/health/orientation.ts';
import { BoxTree } from './box-tree.ts';
import { isPaired } from './connections.ts';
import { faceOf, type EditMesh } from './edit-mesh.ts';
import { castRay } from './searches.ts';

const UNSEEN = 0xffffffff;

/** What the health check finds on the GPU, as far as orientation needs it. */
function faceTopology({ around, indices, faceCount }: EditMesh): FaceTopology {
  const [flags, queue] = [new Uint32Array(faceCount), new Uint32Array(faceCount)];
  const patches = new Uint32Array(faceCount).fill(UNSEEN);
  for (let first = 0, done = 0, queued = 0; first < faceCount; first++) {
    if (patches[first] !== UNSEEN) continue;
    patches[first] = 2 * first;
    for (queue[queued++] = first; done < queued; done++) {
      const face = queue[done];
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        if (!isPaired(around, corner)) {
          flags[face] |= FLAG.endsPatch;
          continue;
        }
        const other = faceOf(around[corner]);
        const wanted = patches[face] ^ Number(indices[corner] === indices[around[corner]]);
        if (patches[other] === UNSEEN) patches[(queue[queued++] = other)] = wanted;
        else if (patches[other] !== wanted) flags[Math.max(face, other)] |= FLAG.onSeam;
      }
    }
  }
  return { flags, patches };
}

/** Turns the faces that the health check calls flipped. A one-sided surface is cut open along its seam. */
export async function orientFaces(mesh: EditMesh): Promise<void> {
  const [topology, measures] = [faceTopology(mesh), await measureFaces(mesh)];
  const listHits: ListHits = async (faces) => {
    const [tree, hits] = [new BoxTree(mesh, mesh.rounding), [] as number[]];
    faces.forEach((face, ray) =>
      castRay(tree, mesh, mesh.point(mesh.indices[3 * face]), PROBE_DIRECTION, (met) => hits.push(ray, met)),
    );
    return Uint32Array.from(hits);
  };
  await findFlipped(mesh, topology, measures, listHits);
  for (let face = 0; face < mesh.faceCount; face++) if (measures.kinds[face] & KIND.flipped) mesh.flip(face);
  mesh.removeWhere((face) => topology.flags[face] & FLAG.onSeam);
}

/** How many edges have two faces that are wound against each other. */
export function countOpposed({ around, indices }: EditMesh): number {
  let count = 0;
  for (let corner = 0; corner < around.length; corner++)
    if (indices[around[corner]] === indices[corner] && around[corner] > corner && isPaired(around, corner)) count++;
  return count;
}
