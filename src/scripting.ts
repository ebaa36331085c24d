/** The package's main export: the types of the scripting API, for a program that drives the page. */
import type { Tessera } from './workbench/api/tessera.ts';

export type { Tessera };

declare global {
  var tessera: Tessera;
}
