/** `tessera/viewer`. Importing it defines `<tessera-viewer>`. */
import { TesseraViewer } from './element.ts';

export { TesseraViewer };
export type { ViewerState } from './state.ts';

if (!customElements.get('tessera-viewer')) customElements.define('tessera-viewer', TesseraViewer);
