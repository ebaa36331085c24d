import { THREE_MF_FORMAT } from './3mf/format.ts';
import { STEP_FORMAT, IGES_FORMAT } from './cad/format.ts';
import { E57_FORMAT } from './e57/format.ts';
import { FBX_FORMAT } from './fbx/format.ts';
import { GLTF_FORMAT } from './gltf/format.ts';
import { HAIR_FORMAT } from './hair/format.ts';
import { KSPLAT_FORMAT } from './ksplat/format.ts';
import { LAS_FORMAT } from './las/format.ts';
import { OBJ_FORMAT } from './obj/format.ts';
import { PCD_FORMAT } from './pcd/format.ts';
import { PICTURE_FORMAT } from './picture/format.ts';
import { PLY_FORMAT } from './ply/format.ts';
import { SOG_FORMAT, SOG_LEVELS_FORMAT } from './sog/format.ts';
import { SPLAT_FORMAT } from './splat/format.ts';
import { SPZ_FORMAT } from './spz/format.ts';
import { STL_FORMAT } from './stl/format.ts';
import { USDZ_FORMAT, USD_FORMAT } from './usd/format.ts';
import { XYZ_FORMAT } from './xyz/format.ts';
import type { FileFormat } from './file-format.ts';

/** Every format that opens. Of exchange formats that hold the same model, the earliest is taken. */
export const FORMATS = {
  ply: PLY_FORMAT,
  sog: SOG_FORMAT,
  'sog-levels': SOG_LEVELS_FORMAT,
  spz: SPZ_FORMAT,
  splat: SPLAT_FORMAT,
  ksplat: KSPLAT_FORMAT,
  gltf: GLTF_FORMAT,
  obj: OBJ_FORMAT,
  stl: STL_FORMAT,
  '3mf': THREE_MF_FORMAT,
  step: STEP_FORMAT,
  iges: IGES_FORMAT,
  fbx: FBX_FORMAT,
  usdz: USDZ_FORMAT,
  usd: USD_FORMAT,
  hair: HAIR_FORMAT,
  e57: E57_FORMAT,
  las: LAS_FORMAT,
  pcd: PCD_FORMAT,
  xyz: XYZ_FORMAT,
  picture: PICTURE_FORMAT,
};

export type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

export const formatOf = (name: FormatName): FileFormat => FORMATS[name];
