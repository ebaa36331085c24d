import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

interface Input {
  readonly large: boolean;
  /** Under the corpus's `data`. */
  readonly inCorpus: readonly string[];
  /** Makes the input in a folder, out of those paths, and gives its own. */
  readonly write?: (folder: string, paths: readonly string[]) => Promise<string[]>;
}

const small = (...inCorpus: string[]): Input => ({ large: false, inCorpus });
const large = (...inCorpus: string[]): Input => ({ large: true, inCorpus });

/** In rows of 50, as the lines of an OBJ. */
function tetrahedron(index: number): string {
  const [x, z] = [2 * (index % 50), 2 * Math.floor(index / 50)];
  return `v ${x} 0 ${z}\nv ${x + 1} 0 ${z}\nv ${x} 1 ${z}\nv ${x} 0 ${z + 1}\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n`;
}

/** A folder of tetrahedra, a file each. */
const manyFiles = (count: number): Input => ({
  large: count > 100,
  inCorpus: [],
  async write(folder) {
    const path = join(folder, 'tetrahedra');
    await mkdir(path);
    for (let index = 0; index < count; index++) await writeFile(join(path, `${index}.obj`), tetrahedron(index));
    return [path];
  },
});

/** One file of tetrahedra, a part each. */
const manyParts = (count: number): Input => ({
  large: true,
  inCorpus: [],
  async write(folder) {
    const path = join(folder, 'tetrahedra.obj');
    await writeFile(
      path,
      Array.from({ length: count }, (_, index) => `o piece ${index}\n${tetrahedron(index)}`).join(''),
    );
    return [path];
  },
});

export const INPUTS = {
  nothing: small(),
  '3-files': manyFiles(3),
  '2000-files': manyFiles(2000),
  '50000-parts': manyParts(50_000),
  as1: small('exchange/as1-oc-214.stp'),
  'as1-finely': large('exchange/as1-oc-214.stp'),
  fandisk: small('mesh/cad/fandisk.obj'),
  bathtub: small('mesh/soup/bathtub.obj'),
  bed: small('mesh/soup/bed.obj'),
  adis: small('mesh/cad/ADIS16480.STL'),
  bunny: large('mesh/scans/stanford-bunny.obj'),
  man: small('mesh/gltf/CesiumMan.glb'),
  nefertiti: large('mesh/scans/nefertiti.obj'),
  igea: large('mesh/scans/igea.ply'),
  hunyuan: large('mesh/ai/hunyuan3d-2.1-case1.glb'),
  cave: large('mesh/large/cave.glb'),
  sponza: large('mesh/architecture/sponza_cd.glb'),
  'man-and-cave': large('mesh/gltf/CesiumMan.glb', 'mesh/large/cave.glb'),
  'man-and-sky': small('mesh/gltf/CesiumMan.glb', 'mesh/hdr/kloppenheim_05_1k.hdr'),
  'sponza-and-sky': large('mesh/architecture/sponza_cd.glb', 'mesh/hdr/kloppenheim_05_1k.hdr'),
  room: small('survey/room_scan1.pcd'),
  beach: large('survey/beach.laz'),
  'playbot-8k': small('splats/playbot/4_0/meta.json'),
  skull: small('splats/skull.sog'),
  biker: small('splats/biker.compressed.ply'),
  playbot: large('splats/playbot/0_0/meta.json'),
  garden: large(...[0, 1, 2, 3, 4, 5, 6].map((part) => `splats/garden/1_${part}/meta.json`)),
  plush: large('splats/plush'),
  'plush-draft': small('splats/plush'),
  'plush-photos': large('splats/plush/images'),
  'plush-16': {
    ...small('splats/plush/images'),
    async write(folder, [photos]) {
      const path = join(folder, 'photos');
      for (const name of (await readdir(photos)).sort().slice(0, 16)) await cp(join(photos, name), join(path, name));
      return [path];
    },
  },
} satisfies Record<string, Input>;

export type InputName = keyof typeof INPUTS;

/** Where an input lies on disk. One that is generated is written into `folder`. */
export async function inputPaths(input: Input, folder: string, corpus = ''): Promise<string[]> {
  const paths = input.inCorpus.map((path) => join(corpus, 'data', path));
  return input.write?.(folder, paths) ?? paths;
}
