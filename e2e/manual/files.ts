import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression, KHRTextureBasisu } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { PNG } from 'pngjs';
import { stripedKtx2 } from '../../src/formats/ktx2/test-ktx2.ts';
import { boxObj } from '../cli/files.ts';
import type { Cli } from '../cli/fixtures.ts';
import { ballPly } from '../page/scene-files.ts';

/** Stripes, a quarter of a cycle to the pixel. */
function stripedPng(): Buffer {
  const png = new PNG({ width: 32, height: 32 });
  png.data.fill(Uint8Array.from([200, 200, 60, 60].flatMap((red) => [red, 90, 40, 255])));
  return PNG.sync.write(png);
}

/** A closed octahedron of radius 1, with a texture, and with the clips that the manual names. */
function octahedron(image: Uint8Array, mimeType: string): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const texture = document.createTexture().setImage(image).setMimeType(mimeType);
  const primitive = document
    .createPrimitive()
    .setAttribute(
      'POSITION',
      accessor('VEC3', Float32Array.of(1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1)),
    )
    .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.of(1, 0.5, 0, 0.5, 0.5, 0, 0.5, 1, 0.5, 0.5, 0.5, 0.5)))
    .setIndices(accessor('SCALAR', Uint16Array.from('024214134304205125315035', Number)))
    .setMaterial(document.createMaterial().setBaseColorTexture(texture));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(node);
  for (const name of ['Survey', 'Run']) {
    const sampler = document
      .createAnimationSampler()
      .setInput(accessor('SCALAR', Float32Array.of(0, 1)))
      .setOutput(accessor('VEC3', Float32Array.of(0, 0, 0, 0, 1, 0)));
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath('translation');
    document.createAnimation(name).addSampler(sampler).addChannel(channel.setSampler(sampler));
  }
  return document;
}

export const texturedGlb = () => new NodeIO().writeBinary(octahedron(stripedPng(), 'image/png'));

/** Needs two of the decoders that are WebAssembly: its mesh is in Draco, and its texture, 8 x 4, in KTX2. */
export async function compressedGlb(): Promise<Uint8Array> {
  const colors = [
    [255, 0, 0, 255],
    [0, 0, 255, 255],
  ];
  const document = octahedron(stripedKtx2(colors), 'image/ktx2');
  const extensions = [KHRDracoMeshCompression, KHRTextureBasisu];
  for (const extension of extensions) document.createExtension(extension).setRequired(true);
  const encoders = { 'draco3d.encoder': await draco.createEncoderModule() };
  return new NodeIO().registerExtensions(extensions).registerDependencies(encoders).writeBinary(document);
}

const BY_EXTENSION = { obj: () => boxObj(), glb: texturedGlb, ply: ballPly };

/** A small file to stand for one that a sample names. */
export const sampleFile = async (name: string): Promise<string | Uint8Array> => BY_EXTENSION[name.split('.').at(-1)]();

/** Writes the models that these commands name, but for those that they write themselves. */
export async function writeInputs(cli: Cli, commands: string[]): Promise<void> {
  const words = commands.join(' ').split(/ +/);
  const names = words.filter((word, i) => /^\w+\.(obj|glb|ply|sog|spz)$/.test(word) && words.indexOf(word) === i);
  for (const name of names.filter((word) => words[words.indexOf(word) - 1] !== '-o')) {
    const source = name.replace(/\.(sog|spz)$/, '.source.ply');
    await cli.write({ [source]: await sampleFile(source) });
    if (source !== name) await cli.succeeds(['convert', source, '-o', name]);
  }
}
