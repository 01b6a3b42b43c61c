import { useEffect, useState, type ReactNode } from 'react';
import { openDropped } from '../state/desktop';

/** The whole window takes a dropped file. */
export function DropTarget(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    function on(
      type: 'dragover' | 'dragleave' | 'drop',
      act: (files: FileList, event: DragEvent) => void,
    ): void {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        act(event.dataTransfer.files, event);
      };
      addEventListener(type, listener, { signal: listening.signal });
    }
    on('dragover', () => setOver(true));
    on('dragleave', (_files, event) => setOver(event.relatedTarget !== null));
    on('drop', (files) => {
      setOver(false);
      if (files.length > 0) openDropped(files);
    });
    return () => listening.abort();
  }, []);
  return isOver && <div className="drop-target">Drop the capture to open it</div>;
}
