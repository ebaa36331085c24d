/** Real files, against the counts that their sources give. */
import { describe, expect, test } from 'vitest';
import { groupFiles } from './group-files.ts';
import { describeModel } from './info.ts';
import { openAsset } from './open.ts';
import { CORPUS, corpusFiles } from './test-files.ts';

const closed = (triangles) => ({ triangles, mesh: { watertight: true } });
const edges = (triangles, boundaryEdges, nonManifoldEdges = 0) => ({
  triangles,
  mesh: { boundaryEdges, nonManifoldEdges },
});
const warned = (pattern) => ({ warnings: [expect.stringMatching(pattern)] });
const NO_MTL = warned(/\.mtl" is missing/);

/** By name; a bare number counts triangles. */
const MESHES = {
  'nefertiti.obj': closed(99_938),
  'stanford-bunny.obj': edges(69_451, 223),
  'igea.ply': closed(268_686),
  'cave.glb': 595_410,
  'carbon-sphere.glb': 215_579,
  'sponza_cd.glb': { triangles: 262_267, materials: 25, images: 69 },
  'dream-apartment.glb': { triangles: 177_934, materials: 67, images: 0 },
  'box.3mf': 12,
  'multiple_cylinders.3mf': 6 * 88,
  'pyramid_vertexcolor.3mf': 4,
  'rhombicuboctahedron_color.3mf': 44,
  'sphere_logo.3mf': { triangles: 3032, images: 1 },
  'cube_gears_prod.3mf': 25_692,
  '2ProductionBoxes.3mf': { triangles: 25, warnings: [expect.stringContaining('coarser meshes')] },
  'HierarchicalComponent.3mf': 12,
  'featuretype.3MF': 2208,
  'counterXP.3MF': 83_750,
  'pyramids.3mf': 3276,
  'fandisk.obj': closed(12_946),
  'rocker-arm.obj': closed(20_088),
  'ADIS16480.STL': closed(7436),
  'featuretype.STL': edges(3476, 576),
  'plate_holes.STL': closed(1252),
  'beetle.obj': { ...edges(2053, 296, 47), ...NO_MTL },
  'cow.obj': closed(5804),
  'suzanne.obj': edges(968, 42, 1),
  'teapot.obj': edges(6320, 160),
  'bathtub.obj': { ...edges(4375, 136, 276), ...NO_MTL },
  'bed.obj': edges(14_042, 187, 11),
  'hunyuan3d-2.glb': closed(40_000),
  'hunyuan3d-2.1-case1.glb': { ...closed(40_000), images: 1 },
  'livingroom-fragment.ply': { points: 112_698 },
  'livingroom-small.ply': { points: 5028 },
  'Fox.gltf': { triangles: 576, images: 1 },
  'CesiumMan.glb': 4672,
  'AnimatedMorphCube.gltf': 12,
  'MorphStressTest.glb': 2412,
  'InterpolationTest.gltf': 110,
  'CesiumMilkTruck.glb': 3624,
  'SimpleInstancing.glb': 125 * 12,
  'Node_NegativeScale_01.gltf': { triangles: 54, images: 3 },
  'BoxTextured.gltf': { triangles: 12, images: 1 },
  'AttenuationTest.glb': 292,
  'AlphaBlendModeTest.glb': 61,
  'SimpleSparseAccessor.gltf': 12,
  'Mesh_PrimitiveMode_00.gltf': { points: 1024 },
  'Mesh_PrimitiveMode_01.gltf': { curves: 4 },
  'Mesh_PrimitiveMode_02.gltf': { curves: 1 },
  'Mesh_PrimitiveMode_03.gltf': { curves: 1 },
  'Mesh_PrimitiveMode_04.gltf': 2,
  'Mesh_PrimitiveMode_05.gltf': 2,
  'Mesh_PrimitiveMode_06.gltf': 2,
  'PrimitiveModeNormalsTest.glb': { points: 524_288, triangles: 2562 },
  'Box_Draco.glb': closed(12),
  '2CylinderEngine.gltf': 110_336,
  'pirate-meshopt.glb': 5010,
  'CesiumBalloonKTX2.glb': { triangles: 13_224, images: 3 },
  'Unicode ❤♻ Test.gltf': { triangles: 2, images: 1 },
  // One of its five textures belongs to a material that no face uses.
  'spider.obj': { triangles: 1368, images: 4 },
  'fuze.obj': { triangles: 1000, images: 1 },
  'concave_polygon.obj': 64,
  'negative_indices.obj': closed(12),
  'wallhole.obj': NO_MTL,
  'cube_with_vertexcolors.obj': closed(12),
  'testline.obj': { curves: 6 },
  'testmixed.obj': { triangles: 12, curves: 6, points: 8 },
  'space_in_material_name.obj': 64,
  'Spider_ascii.stl': 1368,
  'Spider_binary.stl': 1368,
  '3DSMaxExport.STL': 2000,
  'angle_block.STL': 704,
  'multibody.stl': { triangles: 32, mesh: { components: 2 } },
  'two_objects_mixed_case_names.stl': { triangles: 24, mesh: { components: 2 } },
  '20mm-xyz-cube.stl': 260,
  'cube_uv.ply': 12,
  'float-color.ply': 1,
  'metadata.ply': 2,
  'points_ascii.ply': { points: 5 },
  'points_bin.ply': { points: 5 },
  'reference.ply': 1610,
  'fixed_top.ply': 4772,
  'fuze_ascii.ply': { triangles: 1000, images: 1, ...warned(/more values than its header lists/) },
  'straight.hair': { curves: 10_000, points: 0 },
  'screwdriver.ply': 13_574,
};

const SPLATS = {
  playbot: { splats: 500_000, shDegree: 2 },
  'skull.sog': { splats: 94_936, shDegree: 3 },
  'guitar.compressed.ply': { splats: 90_854 },
  'biker.compressed.ply': { splats: 152_746 },
  'biker.spz': { splats: 152_746 },
  'logo-sog-v1': { splats: 307_128 },
  garden: { splats: 3_382_239, shDegree: 0 },
};

describe.skipIf(!CORPUS).each([
  ['data/mesh', MESHES],
  ['data/splats', SPLATS],
])('%s, dropped whole', (folder, expected) => {
  let grouping;
  const grouped = () => (grouping ??= corpusFiles(folder).then(groupFiles));

  test('gives each model once, and refuses none', async () => {
    const { assets, refused } = await grouped();
    expect(assets.map(({ name }) => name).sort()).toEqual(Object.keys(expected).sort());
    expect(refused).toEqual([]);
  });

  test.each(Object.entries(expected))('%s', async (name, facts) => {
    const model = await openAsset((await grouped()).assets.find((asset) => asset.name === name));
    const found = { ...describeModel(model), materials: model.materials.length, images: model.images.length };
    expect(found).toMatchObject({ warnings: [], ...(typeof facts === 'number' ? { triangles: facts } : facts) });
  });
});
