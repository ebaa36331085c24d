import { FolderInput } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { droppedFiles } from './dropped-files.ts';
import { openWhenReady } from './open-when-ready.ts';
import './drop-target.css';

/** Takes files dropped anywhere on the page, and says so while they hover. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const listeners = new AbortController();
    // Entering a child comes before leaving its parent, so only a count tells when the drag has left the page.
    let depth = 0;
    const on = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      handle: (transfer: DataTransfer) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event.dataTransfer);
        setHovering(depth > 0);
      };
      addEventListener(type, listener, { signal: listeners.signal, capture: true });
    };
    on('dragenter', () => depth++);
    on('dragleave', () => (depth = Math.max(0, depth - 1)));
    on('dragover', (transfer) => (transfer.dropEffect = 'copy'));
    on('drop', (transfer) => {
      depth = 0;
      openWhenReady(droppedFiles(transfer));
    });
    return () => listeners.abort();
  }, []);

  return (
    hovering && (
      <div className="drop-target">
        <p className="popup">
          <FolderInput aria-hidden />
          Drop to add to the scene
        </p>
      </div>
    )
  );
}
