import { animationApi } from './api/animation.ts';
import { documentsApi } from './api/documents.ts';
import { editingApi } from './api/editing.ts';
import { filesApi } from './api/files.ts';
import { fittingApi } from './api/fitting.ts';
import { objectsApi } from './api/objects.ts';
import { raysApi } from './api/rays.ts';
import { repairApi } from './api/repair.ts';
import { sharingApi } from './api/sharing.ts';
import { spectraApi } from './api/spectra.ts';
import { splatEditingApi } from './api/splat-editing.ts';
import { statusApi } from './api/status.ts';
import { tracingApi } from './api/tracing.ts';
import { viewingApi } from './api/viewing.ts';
import { afterSplatEdits } from './splats/order.ts';

const topics = {
  ...animationApi,
  ...documentsApi,
  ...editingApi,
  ...filesApi,
  ...fittingApi,
  ...objectsApi,
  ...raysApi,
  ...repairApi,
  ...sharingApi,
  ...spectraApi,
  ...splatEditingApi,
  ...statusApi,
  ...tracingApi,
  ...viewingApi,
};

/** The calls that read splats or save their edits. Those of `splatEditingApi` take turns among themselves. */
const SPLAT_READERS = [
  'agreement',
  'aliasing',
  'distanceField',
  'document',
  'dropToGround',
  'estimateRemesh',
  'export',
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

/** The scripting API, described in docs/scripting.md. What it returns are copies, and what it refuses, it throws. */
export const tessera = afterSplatEdits(topics, SPLAT_READERS);

export type Tessera = typeof tessera;

declare global {
  interface Window {
    tessera: Tessera;
  }
}
