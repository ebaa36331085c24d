import type { ReactNode } from 'react';
import type { RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import { estimateRemesh, type SurfaceSize } from '../../ops/remesh/estimate.ts';
import { formatBytes, formatCompact, formatLength } from '../format.ts';

interface EstimateProps {
  readonly surface: SurfaceSize;
  readonly request: RemeshRequest;
  readonly millimetresPerUnit: number;
}

/** What Apply would make and need. */
export function Estimate({ surface, request, millimetresPerUnit }: EstimateProps): ReactNode {
  const { voxelSize, triangles, bytes } = estimateRemesh(surface, request, millimetresPerUnit);
  const figures = [
    ['Voxel', formatLength(Number((voxelSize * millimetresPerUnit).toPrecision(3)), 'mm')],
    request.quads
      ? ['Quads', `≈ ${formatCompact(triangles / 2)}`]
      : ['Triangles', `${request.merge ? 'up to' : '≈'} ${formatCompact(triangles)}`],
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
