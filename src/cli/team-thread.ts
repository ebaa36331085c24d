/** The script of each member of the command line's team. */
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { servePiece } from '../formats/team/pieces.ts';

expose(servePiece, nodeEndpoint(parentPort!));
