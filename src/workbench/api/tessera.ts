import { afterSplatEdits } from '../splats/order.ts';
import type { Workbench } from '../workbench.ts';
import { animationApi, type AnimationApi } from './animation.ts';
import { comparingApi, type ComparingApi } from './comparing.ts';
import { documentsApi, type DocumentsApi } from './documents.ts';
import { editingApi, type EditingApi } from './editing.ts';
import { filesApi, type FilesApi } from './files.ts';
import { fittingApi, type FittingApi } from './fitting.ts';
import { itemApis, type ItemApis } from './item-apis.ts';
import { objectsApi, type ObjectsApi } from './objects.ts';
import { partsApi, type PartsApi } from './parts.ts';
import { printingApi, type PrintingApi } from './printing.ts';
import { raysApi, type RaysApi } from './rays.ts';
import { repairApi, type RepairApi } from './repair.ts';
import { sharingApi, type SharingApi } from './sharing.ts';
import { spectraApi, type SpectraApi } from './spectra.ts';
import { splatEditingApi, type SplatEditingApi } from './splat-editing.ts';
import { statusApi, type StatusApi } from './status.ts';
import { tracingApi, type TracingApi } from './tracing.ts';
import { viewingApi, type ViewingApi } from './viewing.ts';

/** The calls that read splats or save their edits. Those of `splatEditingApi` take turns among themselves. */
const SPLAT_READERS = [
  'agreement',
  'aliasing',
  'align',
  'deviation',
  'distanceField',
  'document',
  'dropToGround',
  'estimateRemesh',
  'export',
  'exportLevels',
  'exportScene',
  'exportSpectrum',
  'pick',
  'raycast',
  'recordVideo',
  'remesh',
  'render',
  'renderPng',
  'saveProject',
  'shrink',
  'smooth',
  'spectrum',
  'standOn',
] as const;

/** The scripting API. The comments of its topics and calls become docs/reference/api.md; see docs/development.md. */
export interface Tessera
  extends
    AnimationApi,
    ComparingApi,
    DocumentsApi,
    EditingApi,
    FilesApi,
    FittingApi,
    ItemApis,
    ObjectsApi,
    PartsApi,
    PrintingApi,
    RaysApi,
    RepairApi,
    SharingApi,
    SpectraApi,
    SplatEditingApi,
    StatusApi,
    TracingApi,
    ViewingApi {}

export function scriptingApi(workbench: Workbench): Tessera {
  const topics = {
    ...animationApi(workbench),
    ...comparingApi(workbench),
    ...documentsApi(workbench),
    ...editingApi(workbench),
    ...filesApi(workbench),
    ...fittingApi(workbench),
    ...itemApis(workbench),
    ...objectsApi(workbench),
    ...partsApi(workbench),
    ...printingApi(workbench),
    ...raysApi(workbench),
    ...repairApi(workbench),
    ...sharingApi(workbench),
    ...spectraApi(workbench),
    ...splatEditingApi(workbench),
    ...statusApi(workbench),
    ...tracingApi(workbench),
    ...viewingApi(workbench),
  };
  return afterSplatEdits(workbench, topics, SPLAT_READERS);
}

declare global {
  interface Window {
    tessera: Tessera;
  }
}
