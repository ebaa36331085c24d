/** The script of each member of a team in a browser. */
import { expose } from 'comlink';
import { servePiece } from '../../formats/team/pieces.ts';

expose(servePiece);
