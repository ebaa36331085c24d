/** What a member of a team can be asked to do. */
import { handedOver } from './handed-over.ts';

const PIECES = {
  deflate: async () => (await import('../deflate/piece.ts')).deflatePiece,
  pngRows: async () => (await import('../png/deflate-rows.ts')).deflatePngRows,
  modelXml: async () => (await import('../3mf/write-rows.ts')).deflateRows,
  objLines: async () => (await import('../obj/write-rows.ts')).writeRows,
  plyChunks: async () => (await import('../ply/pack-chunks.ts')).packChunks,
  codebook: async () => (await import('../sog/codebook.ts')).fitHistogram,
  warmWebp: async () => (await import('../sog/encode-webp.ts')).warmUp,
  splatPicture: async () => (await import('../sog/encode-webp.ts')).splatPicture,
  palettePicture: async () => (await import('../sog/palette-picture.ts')).encodePalette,
  charts: async () => (await import('../../geometry/looks/charts.ts')).growCharts,
  decodeWebp: async () => (await import('../sog/webp.ts')).decodeWebp,
};

export type PieceName = keyof typeof PIECES;
type Work<Name extends PieceName> = Awaited<ReturnType<(typeof PIECES)[Name]>>;
export type PieceInput<Name extends PieceName> = Parameters<Work<Name>>[0];
export type PieceResult<Name extends PieceName> = { [Each in PieceName]: Awaited<ReturnType<Work<Each>>> }[Name];

export async function runPiece<Name extends PieceName>(
  name: Name,
  input: PieceInput<Name>,
): Promise<PieceResult<Name>> {
  const work = (await PIECES[name]()) as (input: unknown) => PieceResult<Name>;
  return work(input);
}

/** What a worker exposes. It hands its results over without a copy. */
export const servePiece: typeof runPiece = async (name, input) => handedOver(await runPiece(name, input));
