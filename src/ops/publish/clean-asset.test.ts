import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { unzipSync, zipSync } from 'fflate';
import { validateBytes } from 'gltf-validator';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { boxMesh, model, packed } from '../../formats/3mf/test-package.ts';
import { glbOf, readContainer } from '../../formats/gltf/container.ts';
import { withoutMetadata } from '../../formats/picture/without-metadata.ts';
import { groupFiles } from '../group-files.ts';
import { openAsset } from '../open.ts';
import { replacementPath } from '../replaced-images.ts';
import { assetOf, bytesOf, CORPUS, corpusFiles, fileOf, open, trianglesOf } from '../test-files.ts';
import { cleanAsset } from './clean-asset.ts';
import { holdsLocalPath } from './local-paths.ts';
import { rewriteText } from './rewrite-text.ts';
import { everythingIn } from './test-secrets.ts';

const tagged = (ending) => readFileSync(join(import.meta.dirname, `../../formats/picture/fixtures/tagged.${ending}`));
const plainPng = (red) =>
  PNG.sync.write(Object.assign(new PNG({ width: 1, height: 1 }), { data: Buffer.of(red, 0, 0, 255) }));
const zipOf = (path, entries) =>
  fileOf(path, zipSync(Object.fromEntries(Object.entries(entries).map(([name, data]) => [name, Buffer.from(data)]))));
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n';
const FACE = 'f 1/1 2/1 3/1\n';

/** What is drawn of a model, without the names that may have lost their folders. */
async function lookOf({
  images,
  materials,
  primitives,
  placements,
  splats,
  rig,
  lights,
  cameras,
  upAxis,
  millimetresPerUnit,
}) {
  const pictures = await Promise.all(images.map(async ({ bytes }) => Buffer.from(await withoutMetadata(bytes))));
  const plain = materials.map((material) => ({ ...material, name: '' }));
  return {
    pictures,
    plain,
    primitives,
    placements,
    splats,
    clips: rig?.clips,
    lights,
    cameras,
    upAxis,
    millimetresPerUnit,
  };
}

/** Cleans an asset, checks that no SECRET is left and that it opens as it did, and returns the copy. */
async function cleaned(...files) {
  expect((await everythingIn(files)).includes('SECRET')).toBe(true);
  const copy = await cleanAsset(assetOf(...files));
  expect((await everythingIn(copy.files)).toString('latin1')).not.toContain('SECRET');
  expect(await lookOf(await open(...copy.files))).toEqual(await lookOf(await open(...files)));
  return copy;
}

test.each([
  ['C:\\Users\\Ann Lee\\a.png', true],
  ['d:/jobs/a', true],
  ['\\\\nas\\jobs\\a', true],
  ['Exported from "/home/ann/scans"', true],
  ['/projects/smith house/a.blend', true],
  ['//../../smith/a.png', true],
  ['file:///a.png', true],
  ['source_path=/content/drive/MyDrive/smith', true],
  ['Author: Zo\\u00eb M\\u00fcller', false],
  ['Source: D:\\u005cjobs', true],
  ['https://host.example/a.png?X-Amz-Signature=1', true],
  ['https://ann:pass@host.example/a', true],
  ['CC-BY-4.0 (http://creativecommons.org/licenses/by/4.0/)', false],
  ['https://host.example/a/b.html', false],
  ['/Root/Cart/Wheel', false],
  ['Left/right, 12/03/2020, 1/2 in', false],
  ['textures/a.png', false],
])('%s holds a local path: %s', (text, holds) => expect(holdsLocalPath(text)).toBe(holds));

test('text is rewritten at every place in a file of several chunks, with any line end', async () => {
  const lines = Array.from({ length: 300_000 }, (_, i) => (i % 997 ? `v ${i} 0.000000 0.000000 0.000000` : `# é ${i}`));
  for (const end of ['\r\n', '\r']) {
    const rewritten = await rewriteText(new Blob([lines.join(end)]), /^#.*/gm, (line) => line.toUpperCase());
    expect((await rewritten.text()) === lines.join(end).replaceAll('é', 'É')).toBe(true);
  }
});

describe('an OBJ', () => {
  test('keeps its very files if they hold nothing else', async () => {
    const files = [
      fileOf('a.obj', `# By Ann, https://host.example/a\nmtllib a.mtl\n${TRIANGLE}usemtl m\n${FACE}`),
      fileOf('a.mtl', 'newmtl m\nmap_Kd -s 2 2 maps\\a.png\n'),
      fileOf('maps/a.png', plainPng(9)),
    ];
    const copy = await cleanAsset(assetOf(...files));
    expect(copy.omissions).toEqual([]);
    expect(new Map(copy.files.map(({ sameAs, path }) => [path, sameAs]))).toEqual(
      new Map(files.map(({ path }) => [path, path])),
    );
  });

  test('loses a path in a map that is not drawn, and keeps a statement whose comment holds one', async () => {
    await cleaned(
      fileOf('a.obj', `mtllib a.mtl\n${TRIANGLE}usemtl m\n${FACE}l 1 2 # /home/SECRET/a\n`),
      fileOf('a.mtl', 'newmtl m\nKe 1 0 0 # C:\\SECRET\\a.max\nmap_Kd a.png\nmap_Ka /home/SECRET/a.png\n'),
      fileOf('a.png', plainPng(9)),
    );
  });

  test.each(['utf8', 'utf16le'])('in %s loses paths, tags, folders and unused materials', async (encoding) => {
    const text = (path, content) => fileOf(path, Buffer.from(`\ufeff${content}`, encoding));
    const copy = await cleaned(
      text(
        'SECRET job/a.obj',
        `# Blender: '/home/SECRET/a.blend'\r\nmtllib C:\\SECRET docs\\a.mtl\r\no D:\\SECRET\\part.stl\r\n${TRIANGLE}` +
          `usemtl C:\\SECRET\\one\\a.png\n${FACE}usemtl C:\\SECRET\\two\\a.png\nf 3/1 2/1 1/1 # /home/SECRET/x\n`,
      ),
      text(
        'SECRET job/a.mtl',
        '# C:\\SECRET\\a.max\nnewmtl C:\\SECRET\\one\\a.png\nmap_Kd -clamp on ../SECRET/one/a.png\nmap_Ks /home/SECRET/s.png\n' +
          'map_Ke /Users/SECRET/gone.png\nbump ../SECRET/normals/b.jpg\n' +
          'newmtl C:\\SECRET\\two\\a.png\nmap_Kd ../SECRET/two/a.png\nnewmtl SECRET\nmap_Kd unused.png\n',
      ),
      fileOf('SECRET/one/a.png', tagged('png')),
      fileOf('SECRET/two/a.png', plainPng(7)),
      fileOf('SECRET/normals/b.jpg', tagged('jpg')),
      fileOf('SECRET job/unused.png', plainPng(1)),
    );
    expect(copy.omissions.toSorted()).toEqual(['local paths', 'picture metadata']);
    expect(copy.files.map(({ path }) => path)).not.toContain('unused.png');
  });
});

test('a PLY, an STL and a HAIR file lose the paths in their headers', async () => {
  await cleaned(
    fileOf(
      'a.ply',
      'ply\r\nformat ascii 1.0\r\ncomment Made from C:\\SECRET\\scan.e57\r\nobj_info /home/SECRET/a\r\n' +
        'comment TextureFile /home/SECRET/a.jpg\r\nelement vertex 3\r\n' +
        ['x', 'y', 'z', 's', 't'].map((name) => `property float ${name}\r\n`).join('') +
        'element face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n',
    ),
    fileOf('a.jpg', tagged('jpg')),
  );
  const facet = 'facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet';
  await cleaned(fileOf('a.stl', `solid C:\\SECRET\\a.stl\n${facet}\nendsolid C:\\SECRET\\a.stl\n`));
  const title = Buffer.from('COLOR=\xff\x20\x00\xff C:\\SECRET\\a.stl'.padEnd(80), 'latin1');
  const corners = Float32Array.of(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0);
  await cleaned(fileOf('a.stl', title, Uint32Array.of(1), corners, Uint16Array.of(0x8000)));
  const defaults = Float32Array.of(0.1, 0, 1, 1, 1);
  await cleaned(
    fileOf('a.hair', 'HAIR', Uint32Array.of(1, 2, 2, 1), defaults, '/home/SECRET/a'.padEnd(88), corners.slice(0, 6)),
  );
});

test('a panorama keeps only what its pixels need', async () => {
  const hdr = (note) => `#?RADIANCE\n${note}FORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\nabcd`;
  const { files } = await cleanAsset(assetOf(fileOf('a.hdr', hdr('# LATLONG 48 2\npfilt /home/ann/a.hdr\n'))));
  expect(await files[0].blob.text()).toBe(hdr(''));
});

describe('a zip', () => {
  const job = {
    'SECRET/a.obj': `mtllib a.mtl\n${TRIANGLE}${FACE}`,
    'SECRET/a.mtl': 'newmtl m\nmap_Kd a.png',
    'SECRET/a.png': plainPng(3),
  };

  test('loses the files that its models do not need, also in a zip within it', async () => {
    const inner = await bytesOf(zipOf('', { 'b.obj': `${TRIANGLE}v 5 5 5\nf 1 2 4`, 'notes.txt': 'SECRET' }));
    const others = { 'invoice.txt': 'SECRET', 'photo.jpg': tagged('jpg'), '__MACOSX/._a.obj': 'SECRET' };
    const copy = await cleaned(zipOf('job.zip', { ...job, 'inner.zip': inner, ...others }));
    expect(copy.omissions).toEqual(['unrelated files']);
    expect(Object.keys(unzipSync(await bytesOf(copy.files[0])))).toHaveLength(4);
  });

  test.each([
    ['the folders around its model', { 'home/SECRET/job/a.obj': TRIANGLE + FACE }],
    [
      'an unused material',
      {
        'a.obj': `mtllib a.mtl\n${TRIANGLE}usemtl m\n${FACE}`,
        'a.mtl': 'newmtl m\nnewmtl n\nmap_Kd C:\\SECRET\\a.png',
      },
    ],
  ])('loses %s, even if that is all that it has to lose', async (_, entries) => {
    await cleaned(zipOf('job.zip', entries));
  });

  test('that has nothing to lose keeps its very bytes', async () => {
    const { files } = await cleanAsset(assetOf(zipOf('job.zip', job)));
    expect(files).toMatchObject([{ sameAs: 'job.zip' }]);
  });

  test('that is a 3MF keeps its holes and textures, and loses the rest of a slicer project', async () => {
    const project = unzipSync(
      readFileSync(join(import.meta.dirname, '../../formats/3mf/fixtures/bambu-negative-part.3mf')),
    );
    const edited = (path, from, to) => ({ [path]: Buffer.from(project[path]).toString().replace(from, to) });
    await cleaned(
      zipOf('a.3mf', {
        ...project,
        ...edited(
          'Metadata/model_settings.config',
          /<part .*>/,
          '$&<metadata key="source_file" value="C:\\SECRET\\a.stl"/>',
        ),
        ...edited('3D/3dmodel.model', '<resources', '<metadata name="Origin">/home/SECRET/a.step</metadata>$&'),
        'Metadata/project_settings.config': '{"printhost_apikey": "SECRET"}',
        'Auxiliaries/Others/invoice.txt': 'SECRET',
      }),
    );
  });
});

describe('a 3MF', () => {
  const box = (x) => boxMesh([[x, 0, 0, x + 1, 1, 1]]);
  const texture = (id, path) =>
    `<m:texture2d id="${id}" path="${path}"/>` +
    `<m:texture2dgroup id="${id + 1}" texid="${id}"><m:tex2coord u="0" v="0"/></m:texture2dgroup>`;

  test('loses the objects that are not on its build plate, with their settings and textures', async () => {
    const { files, omissions } = await cleaned(
      packed({
        '3D/3dmodel.model': model(
          `${texture(10, '/3D/a&amp;b.png')}${texture(20, '/3D/other.png')}` +
            `<object id="4" name="é SECRET" pid="21" pindex="0">${box(7.25)}</object>` +
            `<object id="3" pid="11" pindex="0">${box(0)}</object>` +
            '<object id="2"><components><component p:path="/3D/part.model" objectid="3"/></components></object>' +
            '<object id="1"><components><component objectid="3"/>' +
            '<component p:path="/3D/part.model" objectid="2"/></components></object>' +
            '<!-- <object id="3"></object> -->',
          '<!-- <item objectid="4"/> --><item objectid="1"/>',
        ),
        '3D/part.model': model(`<object id="2">${box(2)}</object><object id="3">${box(7.25)}</object>`, ''),
        'Metadata/model_settings.config':
          '<config><object id="2"><metadata key="name" value="SECRET"/></object></config>',
        '3D/a&b.png': plainPng(1),
        '3D/other.png': plainPng(2),
      }),
    );
    expect(omissions).toContain('undrawn parts');
    const sent = await everythingIn(files);
    expect([plainPng(1), plainPng(2), '"7.25"'].map((part) => sent.includes(part))).toEqual([true, false, false]);
  });

  test('loses a path in a CDATA section', async () => {
    await cleaned(
      packed(model(`<object id="1"><metadata><![CDATA[C:\\SECRET\\a.step]]></metadata>${box(0)}</object>`)),
    );
  });
});

describe('a glTF', () => {
  const SHOWN = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  const HIDDEN = [0, 0, 0, 7.25, 8.5, 9.75, 0, 1, 0];

  /** Two meshes in one buffer view, of which the second is only used by `nodes[1]`. */
  function twoMeshes(more) {
    const accessor = (byteOffset, max) => ({
      bufferView: 0,
      byteOffset,
      componentType: 5126,
      count: 3,
      type: 'VEC3',
      min: [0, 0, 0],
      max,
    });
    const json = {
      asset: { version: '2.0', copyright: 'Ann' },
      scenes: [{ nodes: [0, 1] }],
      nodes: [{ mesh: 1 }, { mesh: 0 }],
      meshes: [0, 1].map((index) => ({ primitives: [{ attributes: { POSITION: index }, material: index }] })),
      materials: [0, 1].map((index) => ({ emissiveFactor: [1, 1, 1], emissiveTexture: { index } })),
      textures: [{ source: 0 }, { source: 1 }],
      images: [plainPng(1), plainPng(2)].map((png) => ({ uri: `data:image/png;base64,${png.toString('base64')}` })),
      accessors: [accessor(0, HIDDEN.slice(3, 6)), accessor(36, [1, 1, 0])],
      bufferViews: [{ buffer: 0, byteLength: 72, byteStride: 12 }],
      buffers: [{ byteLength: 72 }],
      ...more,
    };
    return { path: 'a.glb', blob: glbOf(json, new Blob([Float32Array.of(...HIDDEN, ...SHOWN)])) };
  }

  test.each([
    [
      'a hidden node',
      { nodes: [{ mesh: 1 }, { mesh: 0, name: 'SECRET', extensions: { KHR_node_visibility: { visible: false } } }] },
    ],
    [
      'a mesh with a buffer view of its own',
      {
        scenes: [{ nodes: [0] }, { nodes: [1], name: 'SECRET' }],
        accessors: [0, 1].map((bufferView) => ({ bufferView, componentType: 5126, count: 3, type: 'VEC3' })),
        bufferViews: [0, 36].map((byteOffset) => ({ buffer: 0, byteOffset, byteLength: 36 })),
      },
    ],
    ['another scene', { scenes: [{ nodes: [0] }, { nodes: [1], name: 'SECRET' }] }],
  ])('loses %s, with its vertices and its texture', async (_, more) => {
    const { files, omissions } = await cleaned(twoMeshes(more));
    expect(omissions).toEqual(['undrawn parts']);
    const bytes = Buffer.from(await bytesOf(files[0]));
    expect(
      [Buffer.from(Float32Array.of(7.25).buffer), '7.25', plainPng(1)].filter((part) => bytes.includes(part)),
    ).toEqual([]);
    expect((await readContainer(files[0].blob)).json.asset.copyright).toBe('Ann');
  });

  test('loses the data in its buffer that nothing uses', async () => {
    const { json, binary } = await readContainer(twoMeshes({ buffers: [{ byteLength: 96 }] }).blob);
    const { omissions } = await cleaned({ path: 'a.glb', blob: glbOf(json, new Blob([binary, 'SECRET'.repeat(4)])) });
    expect(omissions).toEqual(['undrawn parts']);
  });

  test('of a stored scene is sent whole if all its nodes are hidden, since they are then drawn', async () => {
    const extensions = { KHR_node_visibility: { visible: false } };
    const file = twoMeshes({ nodes: [0, 1].map((mesh) => ({ mesh, extensions })) });
    expect((await cleanAsset(assetOf(file))).files).toMatchObject([{ sameAs: 'a.glb' }]);
  });

  test('loses the paths and the keys in its addresses, names and extras, and the tags of its pictures', async () => {
    const images = [
      { uri: 'file:///C:/SECRET/a%20b.jpg', name: 'C:\\SECRET\\a b.jpg' },
      { uri: 'https://host.example/gone.png?key=SECRET' },
    ];
    const { files } = await cleaned(
      twoMeshes({ images, extras: { from: ['/home/SECRET/a.blend'] } }),
      fileOf('a b.jpg', tagged('jpg')),
    );
    expect(files.map(({ path }) => path)).toEqual(['a.glb']);
  });

  test('sends a filtered texture in the place of its original', async () => {
    const replacement = fileOf(await replacementPath({ bytes: plainPng(2) }), plainPng(200));
    const { files, omissions } = await cleanAsset(assetOf(twoMeshes(), replacement));
    expect(omissions).toEqual(['unfiltered textures']);
    expect((await open(...files)).images.map(({ bytes }) => PNG.sync.read(Buffer.from(bytes)).data[0])).toEqual([
      200, 1,
    ]);
    expect((await everythingIn(files)).includes(plainPng(2))).toBe(false);
  });

  // A further mesh that no node places makes each file be taken apart and packed again.
  test
    .skipIf(!CORPUS)
    .each([
      'CesiumMan.glb',
      'Box_Draco.glb',
      'pirate-meshopt.glb',
      'MorphStressTest.glb',
      'SimpleInstancing.glb',
      ...(import.meta.env.RUNS_ALL ? ['CesiumBalloonKTX2.glb'] : []),
    ])('%s is packed again with its look, its clips and no new fault', async (name) => {
    const [original] = await corpusFiles(`data/mesh/gltf/${name}`);
    const { json, binary } = await readContainer(original.blob);
    const POSITION = json.accessors.push({ componentType: 5126, count: 3, type: 'VEC3' }) - 1;
    json.meshes.push({ name: 'SECRET', primitives: [{ attributes: { POSITION } }] });
    const { files } = await cleaned({ path: name, blob: glbOf(json, binary) });
    const faults = async (file) => (await validateBytes(await bytesOf(file), { maxIssues: 0 })).issues.numErrors;
    expect(await faults(files[0])).toBeLessThanOrEqual(await faults(original));
  });
});

test('an OBJ whose texture was filtered is sent as it is drawn', async () => {
  const replacement = fileOf(await replacementPath({ bytes: plainPng(2) }), plainPng(200));
  const obj = [
    fileOf('a.obj', `mtllib a.mtl\n${TRIANGLE}${FACE}`),
    fileOf('a.mtl', 'newmtl m\nmap_Kd a.png'),
    fileOf('a.png', plainPng(2)),
  ];
  const { files } = await cleanAsset(assetOf(...obj, replacement));
  const drawn = await open(...files);
  expect([trianglesOf(drawn), Buffer.from(drawn.images[0].bytes)]).toEqual([
    trianglesOf(await open(...obj)),
    plainPng(200),
  ]);
  expect((await everythingIn(files)).includes(plainPng(2))).toBe(false);
});

const FOLDERS = [
  'data/mesh/formats',
  'data/mesh/gltf',
  'data/mesh/ai',
  'data/splats/logo-sog-v1',
  'faults/meshes',
  'faults/gltf',
];

test.skipIf(!CORPUS).each(FOLDERS)('the copy of every model in %s opens as the model does', async (folder) => {
  const { assets } = await groupFiles(await corpusFiles(folder));
  expect(assets.length).toBeGreaterThan(0);
  for (const asset of assets) {
    const { files } = await cleanAsset(asset);
    const [copy, original] = [await lookOf(await open(...files)), await lookOf(await openAsset(asset))];
    expect(isDeepStrictEqual(copy, original), asset.entry).toBe(true);
  }
});
