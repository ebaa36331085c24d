import { animationApi } from './api/animation.ts';
import { documentsApi } from './api/documents.ts';
import { editingApi } from './api/editing.ts';
import { filesApi } from './api/files.ts';
import { fittingApi } from './api/fitting.ts';
import { objectsApi } from './api/objects.ts';
import { raysApi } from './api/rays.ts';
import { repairApi } from './api/repair.ts';
import { spectraApi } from './api/spectra.ts';
import { splatEditingApi } from './api/splat-editing.ts';
import { statusApi } from './api/status.ts';
import { tracingApi } from './api/tracing.ts';
import { viewingApi } from './api/viewing.ts';

/** The scripting API, described in docs/scripting.md. What it returns are copies, and what it refuses, it throws. */
export const tessera = {
  ...animationApi,
  ...documentsApi,
  ...editingApi,
  ...filesApi,
  ...fittingApi,
  ...objectsApi,
  ...raysApi,
  ...repairApi,
  ...spectraApi,
  ...splatEditingApi,
  ...statusApi,
  ...tracingApi,
  ...viewingApi,
};

export type Tessera = typeof tessera;

declare global {
  interface Window {
    tessera: Tessera;
  }
}
