import { useEffect, useRef, type ReactNode } from 'react';
import type { TextureRef } from '../../workbench/spectrum/store.ts';
import { textureThumbnail } from '../../workbench/spectrum/textures.ts';
import { workbench } from '../page-workbench.ts';

const SIDE_PX = 36;

/** Many files name no texture, and "image 8" says little. It is decoded once it scrolls into view. */
export function Thumbnail({ node, index }: TextureRef): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current!;
    const paint = async (): Promise<void> => {
      const bitmap = await textureThumbnail(workbench, { node, index }, SIDE_PX);
      if (bitmap) element.getContext('2d')!.drawImage(bitmap, 0, 0, SIDE_PX, SIDE_PX);
      bitmap?.close();
    };
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      void workbench.jobs.alertOnFailure(paint());
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [node, index]);
  return <canvas ref={canvas} className="spectrum-thumbnail" width={SIDE_PX} height={SIDE_PX} aria-hidden />;
}
