import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ModelInfo } from '../../ops/info.ts';
import type { RemeshReport } from '../../workbench/repair/remesh.ts';
import { formatCount, formatNumber } from '../format.ts';
import { CompareControls } from '../health/compare-controls.tsx';
import { Callout, Facts } from '../widgets/section.tsx';

const ROWS: readonly (readonly [string, (info: ModelInfo) => string])[] = [
  ['Triangles', ({ triangles }) => formatCount(triangles)],
  ['Open edges', ({ mesh }) => formatCount(mesh?.boundaryEdges ?? 0)],
  ['Non-manifold edges', ({ mesh }) => formatCount(mesh?.nonManifoldEdges ?? 0)],
  ['Parts', ({ mesh }) => formatCount(mesh?.components ?? 0)],
  ['Volume', ({ mesh }) => (mesh?.watertight ? formatNumber(mesh.volume) : '–')],
  ['Watertight', ({ mesh }) => (mesh?.watertight ? 'Yes' : 'No')],
];

/** What a run changed. */
export function Figures({ report }: { report: RemeshReport }): ReactNode {
  const { before, after, meanError, maxError, voxelSize, holes, drains, dropped, seconds, warnings } = report;
  const inVoxels = (error: number): string => `${formatNumber(error)} (${(error / voxelSize).toFixed(2)} voxels)`;
  return (
    <div className="remesh-figures">
      <table aria-label="Before and after">
        <thead>
          <tr>
            <td />
            <th scope="col">Before</th>
            <th scope="col">After</th>
          </tr>
        </thead>
        <tbody>
          {ROWS.map(([name, of]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{before.mesh ? of(before) : '–'}</td>
              <td>{of(after)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Facts
        facts={[
          ['Mean error', inVoxels(meanError)],
          ['Largest error', inVoxels(maxError)],
          ...(holes > 0 ? [['Holes closed', formatCount(holes)] as const] : []),
          ...(drains > 0 ? [['Drain holes', formatCount(drains)] as const] : []),
          ...(dropped > 0 ? [['Parts dropped', formatCount(dropped)] as const] : []),
          ['Time', `${seconds.toFixed(1)} s`],
        ]}
      />
      <CompareControls id={report.node} />
      {warnings.map((warning) => (
        <Callout key={warning} icon={TriangleAlert}>
          The run {warning}.
        </Callout>
      ))}
    </div>
  );
}
