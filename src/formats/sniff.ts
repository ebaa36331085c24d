/** Tells formats apart by their content, since extensions are often wrong. The extension only breaks ties. */
import type { SourceFile } from '../geometry/work/source-file.ts';
import { asPlainText, isMarked } from './bytes/encoding.ts';
import { gunzip } from './bytes/gunzip.ts';
import { byteString, HEAD_BYTES, readBytes } from './bytes/read.ts';
import { FORMAT_NAMES, formatOf, type FormatName } from './formats.ts';
import { looksLikeKsplat } from './ksplat/layout.ts';
import { baseName, extensionOf } from './source.ts';
import { binaryStlBytes, STL_FACET_BYTES, STL_HEADER_BYTES } from './stl/layout.ts';
import { findTable } from './xyz/table.ts';

export type Format = FormatName | 'zip';

/** The best comes first. */
export const EXCHANGE_FORMATS: readonly Format[] = FORMAT_NAMES.filter((name) => formatOf(name).isExchange);

export type Sniffed =
  | { readonly kind: 'model'; readonly format: Format }
  | {
      /** A `companion` is ordinary company for a model, such as a texture; a `foreign` file is a model we cannot read. */
      readonly kind: 'companion' | 'foreign' | 'unknown';
      /** Why it does not open, and what to do. */
      readonly reason: string;
      /** Where nothing but pictures is opened, each becomes a card. */
      readonly isPicture?: boolean;
      readonly isPanorama?: boolean;
    };

export const SUPPORTED = `${FORMAT_NAMES.flatMap((name) => formatOf(name).label ?? []).join(', ')}, and zips of them`;

const model = (format: Format): Sniffed => ({ kind: 'model', format });
const companion = (reason: string): Sniffed => ({ kind: 'companion', reason });
const foreign = (what: string, advice: string): Sniffed => ({
  kind: 'foreign',
  reason: `it is ${what}, which Tessera does not read. ${advice}`,
});

const TO_STEP = 'Export it as STEP from the program that made it';
const IFC = foreign('an IFC building model', 'Convert it to GLB with IfcConvert, or with Bonsai in Blender');
const BLEND = foreign('a Blender file', 'Export it as GLB from Blender');
const RHINO = foreign('a Rhino file', TO_STEP);
const ARCHIVE = foreign('an archive other than a zip', 'Unpack it and open its files');
const PICTURE = companion('it is a picture, not a model. To use it as a texture, open it together with its model');
const LONE_PICTURE = { ...PICTURE, isPicture: true };
export const PANORAMA_IS_NO_MODEL =
  'it is an HDR picture, not a model. Open it in the page or with "render" to light the scene';
const HDR = {
  ...companion(PANORAMA_IS_NO_MODEL),
  isPanorama: true,
};
const MTL = companion('it holds only materials. Open it together with its OBJ file');
const BUFFER = companion('it is not a model by itself. If it belongs to a .gltf file, open the two together');
const NOTE = companion(`it is not a model. Tessera opens ${SUPPORTED}`);

const patternsOf = (key: 'signature' | 'extensions'): [RegExp, Sniffed][] =>
  FORMAT_NAMES.flatMap((name) => {
    const pattern = formatOf(name)[key];
    return pattern ? [[pattern, model(name)]] : [];
  });

/** Signatures that leave no doubt. */
const SIGNATURES: [RegExp, Sniffed][] = [
  [/^\s*ISO-10303-21.*FILE_SCHEMA[\s(]*'IFC/s, IFC],
  ...patternsOf('signature'),
  [/^BLENDER/, BLEND],
  [/^3D Geometry File Format/, RHINO],
  [/^(Rar!|7z\xbc\xaf)/, ARCHIVE],
  // oxlint-disable-next-line no-control-regex -- OpenEXR's signature ends in a byte of 1
  [/^(#\?(RADIANCE|RGBE)|v\/1\x01)/, HDR],
  [/^(\x89PNG|RIFF.{4}WEBP|GIF8[79]a|\xabKTX 20|\xff\xd8\xff.{3}(JFIF|Exif))/s, PICTURE],
  [/^version https:\/\/git-lfs/, foreign('a Git LFS pointer', 'Fetch the real file with "git lfs pull"')],
  [/^\s*<(!doctype html|html)/i, { kind: 'unknown', reason: 'it is a web page, not a model. Download the raw file' }],
];

const EXTENSIONS: [RegExp, Sniffed][] = [
  ...patternsOf('extensions'),
  [/^(zip|3mf|sog)$/, model('zip')],
  [/^ifc$/, IFC],
  [/^blend$/, BLEND],
  [/^3dm$/, RHINO],
  [/^sld(prt|asm)$/, foreign('a SolidWorks file', TO_STEP)],
  [/^(ipt|iam|f3d|catpart|catproduct|x_[tb]|fcstd)$/, foreign("a CAD program's own file", TO_STEP)],
  [/^(dxf|dwg)$/, foreign('an AutoCAD drawing', 'Export its solids as STEP or STL, with FreeCAD for example')],
  [/^dae$/, foreign('a COLLADA file', 'Convert it to GLB or OBJ, with MeshLab for example')],
  [/^3ds$/, foreign('a 3DS file', 'Convert it to OBJ, with MeshLab for example')],
  [/^(png|jpe?g|webp|gif|bmp|tga|tiff?|dds|ktx2|avif|heic)$/, LONE_PICTURE],
  [/^(hdr|exr)$/, HDR],
  [/^mtl$/, MTL],
  [/^bin$/, BUFFER],
  [/^(txt|csv|md|pdf|json|url)$/, NOTE],
];

async function sniffGzip(blob: Blob): Promise<Sniffed | undefined> {
  try {
    for await (const piece of gunzip(blob)) return byteString(piece.subarray(0, 4)) === 'NGSP' ? model('spz') : ARCHIVE;
  } catch {
    // Damaged, or not gzip after all: the extension decides, and that reader names the fault.
  }
  return undefined;
}

function sniffZip(text: string, extension: string): Sniffed {
  // A USDZ must begin with its scene. So may an ordinary zip, which is then read with all else that it holds.
  const firstName = text.slice(30, 30 + text.charCodeAt(26) + 256 * text.charCodeAt(27));
  return extension === 'usdz' || (/\.usd[ac]?$/i.test(firstName) && extension !== 'zip') ? model('usdz') : model('zip');
}

function sniffJson(text: string, name: string): Sniffed | undefined {
  const has = (key: string): boolean => text.includes(`"${key}"`);
  if (has('lodLevels')) return model('sog-levels');
  if ((has('means') && (has('mins') || name === 'meta.json')) || (name === 'meta.json' && has('codebook'))) {
    return model('sog');
  }
  const looksLikeGltf = has('accessors') || has('bufferViews') || (has('asset') && (has('scenes') || has('meshes')));
  return looksLikeGltf ? model('gltf') : undefined;
}

/** Other things are tables of numbers too. Within a folder, a text file is more likely one of those than a model. */
function holdsPointTable(path: string, text: string, isWhole: boolean): boolean {
  const isCandidate = /\.(asc|neu)$/i.test(path) || /^[^/]*\.(txt|csv|tsv)$/i.test(path);
  const table = isCandidate ? findTable(text, isWhole) : undefined;
  return !!table && table.rows.length >= table.firstLine && table.strayLines <= Math.ceil(table.rows.length / 10);
}

export async function sniff({ path, blob }: SourceFile): Promise<Sniffed> {
  const head = await readBytes(blob, 0, HEAD_BYTES);
  const plain = isMarked(head) ? await readBytes(await asPlainText(new Blob([head]))) : head;
  const [text, extension] = [byteString(plain), extensionOf(path)];
  const named = EXTENSIONS.find(([pattern]) => pattern.test(extension))?.[1];
  // First, since the header of a binary STL is free text that may begin like anything else.
  const trailingBytes = blob.size > STL_HEADER_BYTES ? blob.size - binaryStlBytes(head) : -1;
  if (trailingBytes === 0 || (extension === 'stl' && trailingBytes > 0 && trailingBytes < STL_FACET_BYTES))
    return model('stl');
  const signed = SIGNATURES.find(([pattern]) => pattern.test(text))?.[1];
  if (signed) return signed === PICTURE && named?.kind !== 'model' ? LONE_PICTURE : signed;
  if (text.startsWith('PK\x03\x04')) return sniffZip(text, extension);
  if (looksLikeKsplat(head)) return model('ksplat');
  const wrapped = text.startsWith('\x1f\x8b\x08') ? await sniffGzip(blob) : undefined;
  if (wrapped) return wrapped;
  if (/^\s*solid\b/i.test(text) && /facet\s+normal/i.test(text)) return model('stl');
  const json = /^\s*\{/.test(text) ? sniffJson(text, baseName(path).toLowerCase()) : undefined;
  if (json) return json;
  if (/^[ \t]*v([ \t]+[-+.\d][-+.\deE]*){3}/m.test(text) && !text.includes('\0') && extension !== 'md')
    return model('obj');
  // However damaged: passed over, it would leave each level to open as an object of its own.
  if (baseName(path).toLowerCase() === 'lod-meta.json') return model('sog-levels');
  if (holdsPointTable(path, text, blob.size <= HEAD_BYTES)) return model('xyz');
  if (named) return named;
  if (/^(licen[cs]e|readme|copying)$/i.test(baseName(path))) return NOTE;
  return { kind: 'unknown', reason: `its format is not recognised. Tessera opens ${SUPPORTED}` };
}
