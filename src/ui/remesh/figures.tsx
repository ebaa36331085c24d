import { Check, ChevronDown, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { millilitresOf } from '../../geometry/maths/units.ts';
import type { RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import type { ModelInfo } from '../../ops/info.ts';
import type { RemeshReport } from '../../workbench/repair/remesh.ts';
import { formatCompact, formatCount, formatNumber, formatShare } from '../format.ts';
import { CompareControls } from '../health/compare-controls.tsx';
import { Button } from '../widgets/button.tsx';
import { reveal } from '../widgets/reveal.ts';
import { Callout, Facts, Section } from '../widgets/section.tsx';
import { changeSettings, startRun, type Target } from './runs.ts';

const ROWS: readonly (readonly [string, (info: ModelInfo, millimetresPerUnit: number) => string])[] = [
  ['Triangles', ({ triangles }) => formatCount(triangles)],
  ['Open edges', ({ mesh }) => formatCount(mesh?.boundaryEdges ?? 0)],
  ['Non-manifold edges', ({ mesh }) => formatCount(mesh?.nonManifoldEdges ?? 0)],
  ['Surfaces', ({ mesh }) => formatCount(mesh?.components ?? 0)],
  ['Volume, ml', ({ mesh }, scale) => (mesh?.watertight ? formatNumber(millilitresOf(mesh.volume, scale)) : '–')],
  ['Watertight', ({ mesh }) => (mesh?.watertight ? 'Yes' : 'No')],
];

/** From this share of the surface on, the result is said to be a skin. */
const MOSTLY_SHEET = 0.5;

function LoosePieces({ target, count }: { target: Target; count: number }): ReactNode {
  const runWith = (change: Partial<RemeshRequest>): void => {
    changeSettings(target, change);
    void startRun(target);
  };
  return (
    <>
      <Callout icon={TriangleAlert}>It is in {formatCount(count)} loose pieces.</Callout>
      <div className="button-row">
        <Button wide onClick={() => runWith({ join: true })}>
          Join them
        </Button>
        <Button wide onClick={() => runWith({ minPart: 1 })}>
          Keep the largest
        </Button>
      </div>
    </>
  );
}

/** The result in one line, which leads to its figures. */
export function Gist({ report }: { report: RemeshReport }): ReactNode {
  const { after, pieces, thickened, warnings, millimetresPerUnit } = report;
  const solid = after.mesh?.watertight ? after.mesh : undefined;
  const needsLook = !solid || pieces > 1 || thickened >= MOSTLY_SHEET || warnings.length > 0;
  const words = [
    solid ? 'Watertight' : 'Not watertight',
    `${formatCompact(after.triangles)} triangles`,
    pieces > 1
      ? `${formatCount(pieces)} pieces`
      : solid && `${formatNumber(millilitresOf(solid.volume, millimetresPerUnit))} ml`,
  ];
  return (
    <button className="remesh-gist" data-warning={needsLook || undefined} onClick={() => reveal('Result')}>
      {needsLook ? <TriangleAlert aria-hidden /> : <Check aria-hidden />}
      <span className="truncate">{words.filter(Boolean).join(' · ')}</span>
      <ChevronDown aria-hidden />
    </button>
  );
}

/** What a run changed. */
export function Figures({ target, report }: { target: Target; report: RemeshReport }): ReactNode {
  const {
    before,
    after,
    meanError,
    maxError,
    millimetresPerUnit: scale,
    thickened,
    pieces,
    seconds,
    warnings,
  } = report;
  const counts = [
    ['Holes closed', report.holes],
    ['Drain holes', report.drains],
    ['Pieces dropped', report.dropped],
    ['Struts', report.struts],
  ] as const;
  return (
    <Section title="Result">
      <div className="remesh-figures">
        {pieces > 1 && <LoosePieces target={target} count={pieces} />}
        {thickened >= MOSTLY_SHEET && (
          <Callout icon={TriangleAlert}>
            Most of it encloses nothing, and was thickened as a sheet. Set its thickness under More settings.
          </Callout>
        )}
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
                <td>{before.mesh ? of(before, scale) : '–'}</td>
                <td>{of(after, scale)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <Facts
          facts={[
            ['Mean error', `${formatNumber(meanError * scale)} mm`],
            ['Largest error', `${formatNumber(maxError * scale)} mm`],
            ...(thickened > 0 ? [['Thickened', `${formatShare(thickened)} of the surface`] as const] : []),
            ...counts.filter(([, count]) => count > 0).map(([name, count]) => [name, formatCount(count)] as const),
            ['Time', `${seconds.toFixed(2)} s`],
          ]}
        />
        <CompareControls id={report.node} />
        {warnings.map((warning) => (
          <Callout key={warning} icon={TriangleAlert}>
            The run {warning}.
          </Callout>
        ))}
      </div>
    </Section>
  );
}
