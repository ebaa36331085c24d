import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { principalPoint } from '../../geometry/cameras/camera.ts';
import { isHeldOut } from '../../geometry/captures/fit-settings.ts';
import { viewportStore } from '../../viewport/store.ts';
import { fitStore } from '../../workbench/fit/store.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';
import { Wipe } from '../widgets/wipe.tsx';
import './fit.css';

function Photo({ image }: { image: ImageData }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(
    () => canvas.current?.getContext('2d', { willReadFrequently: true })?.putImageData(image, 0, 0),
    [image],
  );
  return <canvas ref={canvas} width={image.width} height={image.height} role="img" aria-label="Photo" />;
}

/** A child of the stage. The viewport stands where the photo was taken, so only their focal lengths differ. */
export default function PhotoWipe(): ReactNode {
  const [divider, setDivider] = useState(0.5);
  const viewer = useStore(viewportStore(workbench), ({ camera }) => camera);
  const photo = useSession((state) => state.photo);
  const camera = useStore(fitStore(workbench), ({ shown }) => photo && shown?.cameras[photo.index]);
  const holdout = useStore(fitStore(workbench), ({ status }) => status?.settings.holdout ?? 0);
  if (!photo || !camera || !viewer) return null;
  const [across, down] = [viewer.fx / camera.fx, viewer.fy / camera.fy];
  const [cx, cy] = principalPoint(camera);
  const place = {
    left: viewer.width / 2 - across * cx,
    top: viewer.height / 2 - down * cy,
    width: across * camera.width,
    height: down * camera.height,
  };
  return (
    <>
      <div className="photo-wipe">
        <div style={place}>
          <div style={{ clipPath: `inset(0 ${place.left + place.width - divider * viewer.width}px 0 0)` }}>
            <Photo image={photo.image} />
          </div>
        </div>
      </div>
      <Wipe
        sides={[isHeldOut(photo.index, holdout) ? 'Held-out photo' : 'Photo', 'Splats']}
        at={divider}
        onMove={setDivider}
      />
    </>
  );
}
