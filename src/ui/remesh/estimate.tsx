import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { estimateRemesh, type SurfaceSize } from '../../ops/remesh/estimate.ts';
import type { SceneNode } from '../../scene/document.ts';
import { surfaceOfNodes } from '../../workbench/repair/remesh.ts';
import { formatBytes, formatCompact, formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';

/** What Apply would make and need. */
export function Estimate({
  sources,
  settings,
}: {
  sources: readonly SceneNode[];
  settings: RemeshSettings;
}): ReactNode {
  const key = JSON.stringify(sources.map(({ asset, position, rotation, scale }) => [asset, position, rotation, scale]));
  const [measured, setMeasured] = useState<{ key: string; surface: SurfaceSize }>();
  const measure = useEffectEvent(() => surfaceOfNodes(workbench, sources));
  useEffect(() => {
    let wanted = true;
    // What cannot be measured has no estimate, and a run says why.
    measure().then(
      (surface) => wanted && setMeasured({ key, surface }),
      () => {},
    );
    return () => void (wanted = false);
  }, [key]);
  if (measured?.key !== key || !(measured.surface.shadowArea > 0)) return null;

  const { voxelSize, triangles, bytes } = estimateRemesh(measured.surface, settings);
  const figures = [
    ['Voxel', formatNumber(voxelSize)],
    settings.quads ? ['Quads', `≈ ${formatCompact(triangles / 2)}`] : ['Triangles', `≈ ${formatCompact(triangles)}`],
    ['GPU memory', `≈ ${formatBytes(bytes)}`],
  ];
  return (
    <dl className="remesh-estimate" aria-label="Estimate">
      {figures.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
