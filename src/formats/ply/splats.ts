/** The PLY that Gaussian splat trainers write. */
import { MAX_OPACITY } from '../../geometry/splats/splat-opacity.ts';
import {
  SH_DC,
  shValueCount,
  sigmoid,
  type ShDegree,
  type SplatBlock,
  type SplatStream,
} from '../../geometry/splats/splats.ts';
import { checkCount, MAX_SPLATS } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { emptyBlock, keptShDegree } from '../splat-blocks.ts';
import { PlyBody } from './body.ts';
import { propertyOf, requireProperties, type PlyElement, type PlyHeader } from './header.ts';
import { readColumns, type Rows } from './rows.ts';
import { verticalAxisComments, verticalAxisOf } from './vertical-axis.ts';

export const numbered = (prefix: string, count: number): string[] =>
  Array.from({ length: count }, (_, i) => `${prefix}_${i}`);

const AXES = ['x', 'y', 'z'];
const RGB = ['red', 'green', 'blue'];
const [SCALES, ROTATION, DC] = [numbered('scale', 3), numbered('rot', 4), numbered('f_dc', 3)];
/** The logarithm of how much thinner than narrow a flat (2D) splat is made. */
const FLAT_LOG_RATIO = Math.log(1e-4);

/** Brush's comment on a scene trained with Mip-Splatting's filter. Postshot has another. */
const MIP_COMMENT = 'SplatRenderMode: mip';

/** What a splat PLY's comments say of all its splats, and the comments that say it. */
export const traitsOf = (header: PlyHeader): Pick<SplatStream, 'antialiased' | 'upAxis'> => ({
  antialiased: header.comments.some((comment) => /^(SplatRenderMode:\s*mip|postshot\.anti_aliasing=1)$/i.test(comment)),
  upAxis: verticalAxisOf(header),
});
export const traitComments = ({ antialiased, upAxis }: Pick<SplatStream, 'antialiased' | 'upAxis'>): string[] => [
  ...(antialiased ? [MIP_COMMENT] : []),
  ...verticalAxisComments(upAxis),
];

const hasPlainColor = (vertex: PlyElement): boolean => !propertyOf(vertex, DC[0]) && !!propertyOf(vertex, RGB[0]);

/** splat-transform's, which is no logit and may exceed 1. It counts even where there is a plain `opacity` too. */
export const LINEAR_OPACITY = 'opacity_linear';
const opacityName = (vertex: PlyElement): string => (propertyOf(vertex, LINEAR_OPACITY) ? LINEAR_OPACITY : 'opacity');

const neededIn = (vertex: PlyElement): string[] => [
  ...AXES,
  ...SCALES.slice(0, 2),
  ...ROTATION,
  opacityName(vertex),
  ...(hasPlainColor(vertex) ? RGB : DC),
];

/** CloudCompare puts "scalar_" before each property that it does not know. A cloud that lacks some of them is only points. */
function withoutPrefixes(vertex: PlyElement): PlyElement {
  const properties = vertex.properties.map((property) => {
    const name = property.name.replace(/^scalar_/, '');
    return propertyOf(vertex, name) ? property : { ...property, name };
  });
  const renamed = { ...vertex, properties };
  return neededIn(renamed).every((name) => propertyOf(renamed, name)) ? renamed : vertex;
}

export const isSplatElement = (vertex: PlyElement): boolean =>
  [SCALES[0], ROTATION[0]].every((name) => propertyOf(withoutPrefixes(vertex), name));

/** The properties that hold `SplatBlock.sh`, in its order. The file has all of red, then green, then blue. */
function shNames(degree: ShDegree, valuesInFile = shValueCount(degree)): string[] {
  return Array.from(
    { length: shValueCount(degree) },
    (_, i) => `f_rest_${(i % 3) * (valuesInFile / 3) + Math.floor(i / 3)}`,
  );
}

export function shLayout(
  element: PlyElement | undefined,
  context: ReadContext,
): { shDegree: ShDegree; names: string[] } {
  const values = element?.properties.filter(({ name }) => /^f_rest_\d+$/.test(name)).length ?? 0;
  const shDegree = keptShDegree(values, context);
  const names = shNames(shDegree, values);
  if (element) requireProperties(element, names);
  return { shDegree, names };
}

/**
 * Mip-Splatting stores its 3D filter beside the splats, as a standard deviation. It widens each axis by that, and lowers
 * the opacity by as much as the volume grows (Yu et al. 2024).
 */
function applyFilter3d({ logScales, opacities }: SplatBlock, deviations: Float32Array): void {
  for (let at = 0; at < logScales.length; at++) {
    const splat = Math.floor(at / 3);
    if (!(deviations[splat] > 0)) continue;
    const scale = Math.exp(logScales[at]);
    const widened = Math.hypot(scale, deviations[splat]);
    logScales[at] = Math.log(widened);
    opacities[splat] *= scale / widened;
  }
}

export function readSplatPly(blob: Blob, asWritten: PlyHeader, element: PlyElement, context: ReadContext): SplatStream {
  const vertex = withoutPrefixes(element);
  const header = { ...asWritten, elements: asWritten.elements.map((each) => (each === element ? vertex : each)) };
  checkCount(vertex.count, MAX_SPLATS, 'splats');
  requireProperties(vertex, neededIn(vertex));
  const [isPlainColor, isLinear] = [hasPlainColor(vertex), opacityName(vertex) === LINEAR_OPACITY];
  const { shDegree, names } = shLayout(vertex, context);
  const isFlat = !propertyOf(vertex, SCALES[2]);
  const hasFilter3d = propertyOf(vertex, 'filter_3d') !== undefined;
  const fullColor = propertyOf(vertex, RGB[0])?.type === 'uint8' ? 255 : 1;

  const toBlock = (rows: Rows): SplatBlock => {
    const block = { ...emptyBlock(rows.count, shDegree), positions: new Float64Array(3 * rows.count) };
    const { logScales, opacities, dc } = block;
    readColumns(rows, AXES, block.positions);
    readColumns(rows, SCALES, logScales);
    readColumns(rows, ROTATION, block.rotations);
    readColumns(rows, [opacityName(vertex)], opacities);
    readColumns(rows, isPlainColor ? RGB : DC, dc);
    readColumns(rows, names, block.sh);
    for (let i = 0; i < rows.count; i++) {
      opacities[i] = isLinear ? Math.min(opacities[i], MAX_OPACITY) : sigmoid(opacities[i]);
      if (isFlat) logScales[3 * i + 2] = Math.min(logScales[3 * i], logScales[3 * i + 1]) + FLAT_LOG_RATIO;
    }
    if (hasFilter3d) applyFilter3d(block, readColumns(rows, ['filter_3d'], new Float32Array(rows.count)));
    if (isPlainColor) for (let i = 0; i < dc.length; i++) dc[i] = (dc[i] / fullColor - 0.5) / SH_DC;
    return block;
  };
  async function* blocks(): AsyncGenerator<SplatBlock> {
    for await (const rows of new PlyBody(blob, header, context).rows(vertex)) yield toBlock(rows);
  }
  const { antialiased, upAxis } = traitsOf(header);
  return {
    count: vertex.count,
    shDegree,
    antialiased: hasFilter3d || antialiased,
    upAxis,
    hasCores: isLinear,
    blocks: blocks(),
  };
}
