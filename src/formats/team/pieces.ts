/** What a member of a team can be asked to do. */
import { transfer } from 'comlink';
import { buffersIn } from '../bytes/buffers-in.ts';

const PIECES = {
  deflate: async () => (await import('../deflate/piece.ts')).deflatePiece,
  modelXml: async () => (await import('../3mf/write-rows.ts')).deflateRows,
  objLines: async () => (await import('../obj/write-rows.ts')).writeRows,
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
export const servePiece: typeof runPiece = async (name, input) => {
  const result = await runPiece(name, input);
  return transfer(result, buffersIn(result));
};
