import { QUALITIES } from '../geometry/rays/bvh-quality.ts';
import { mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import type { TriangleMesh } from '../geometry/meshes/mesh.ts';
import { measureBuild, measureInstances, measureRefit, measureUpdate } from './bvh-builds.ts';
import { PeerBvh } from './bvh-peer.ts';
import { measureRays } from './bvh-rays.ts';
import type { Corpus } from './corpus.ts';
import { modelOf, rippledRing } from './generated-mesh.ts';
import type { Workload } from './workload.ts';

const MESHES = {
  cave: 'data/mesh/large/cave.glb',
  sponza: 'data/mesh/architecture/sponza_cd.glb',
  nefertiti: 'data/mesh/scans/nefertiti.obj',
};

/** The peer takes seconds to build, so the lines of one mesh share it. */
let latest: { path: string; mesh: TriangleMesh; peer: PeerBvh } | undefined;

async function meshAt(corpus: Corpus, path: string): Promise<NonNullable<typeof latest>> {
  if (latest?.path !== path) {
    const { mesh } = mergeTriangles(await corpus.model(path));
    latest = { path, mesh, peer: new PeerBvh(mesh) };
  }
  return latest;
}

const atEachQuality = (name: string, path: string, measure: typeof measureBuild): Workload[] =>
  QUALITIES.map((quality) => ({
    name: `bvh/${name}/${quality}`,
    async runOnCorpus(gpu, corpus) {
      const { mesh, peer } = await meshAt(corpus, path);
      return measure(gpu, mesh, quality, peer);
    },
  }));

export const BVH_WORKLOADS: readonly Workload[] = [
  ...atEachQuality('update/cave', MESHES.cave, measureUpdate),
  ...Object.entries(MESHES).flatMap(([name, path]) => atEachQuality(`build/${name}`, path, measureBuild)),
  {
    name: 'bvh/refit/cave',
    runOnCorpus: async (gpu, corpus) => measureRefit(gpu, mergeTriangles(await corpus.model(MESHES.cave)).mesh),
  },
  ...(['fast', 'high'] as const).map((quality): Workload => ({
    name: `bvh/generated/build/${quality}`,
    run(gpu) {
      const mesh = rippledRing();
      return measureBuild(gpu, mesh, quality, new PeerBvh(mesh));
    },
  })),
  { name: 'bvh/generated/refit', run: (gpu) => measureRefit(gpu, rippledRing()) },
  { name: 'bvh/generated/rays', run: (gpu) => measureRays(gpu, modelOf(rippledRing()), 'diffuse') },
  { name: 'bvh/instances/refit', run: (gpu) => measureInstances(gpu, 100_000, false) },
  { name: 'bvh/instances/update', run: (gpu) => measureInstances(gpu, 100_000, true) },
  ...(['primary', 'diffuse'] as const).map((kind): Workload => ({
    name: `bvh/rays/sponza/${kind}`,
    runOnCorpus: async (gpu, corpus) => measureRays(gpu, await corpus.model(MESHES.sponza), kind),
  })),
];
