import { useState, type ReactNode } from 'react';
import { shrinkSteps } from '../../geometry/captures/fit-settings.ts';
import { shValueCount, type ShDegree } from '../../geometry/splats/splats.ts';
import type { AssetInfo } from '../../runtime/state.ts';
import type { SceneNode } from '../../scene/document.ts';
import { formatBytes, formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Facts, Row, Section } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';

/** Position, normal, base colour, opacity, scale and rotation. */
const PLY_FLOATS = 17;

/** Shares of the usual steps. */
const EFFORTS = { Quick: 0.1, Thorough: 1 } as const;
const EFFORT_OPTIONS = (['Quick', 'Thorough'] as const).map((value) => ({ value, text: value }));

type Fact = readonly [string, string];

/** Sizes are those of one format, since the source's own may be compressed. */
function sizeFacts(before: number, after: number, shDegree: number): Fact[] {
  const bytes = (splats: number): string => formatBytes(4 * splats * (PLY_FLOATS + shValueCount(shDegree as ShDegree)));
  return [
    ['Splats', `${formatCount(before)} → ${formatCount(after)}`],
    ['File as PLY', `${bytes(before)} → ${bytes(after)}`],
  ];
}

function Outcome({ node: { recipe }, info }: { node: SceneNode; info: AssetInfo }): ReactNode {
  const { splatsBefore, psnr, psnrBeforeRefit } = recipe?.operation === 'shrink' ? recipe.parameters : {};
  if (typeof splatsBefore !== 'number' || typeof psnr !== 'number' || typeof psnrBeforeRefit !== 'number') return null;
  const scores: Fact = ['PSNR', `${psnrBeforeRefit.toFixed(1)} → ${psnr.toFixed(1)} dB`];
  return (
    <Section title="Shrunk">
      <Facts facts={[...sizeFacts(splatsBefore, info.splats, info.shDegree), scores]} />
      <p className="hint">
        PSNR is against the original, before and after refitting, from views that were not fitted to.
      </p>
    </Section>
  );
}

export default function ShrinkSection({ node, info }: { node: SceneNode; info: AssetInfo }): ReactNode {
  const [percent, setPercent] = useState(25);
  const isSoftware = useSession(({ gpu }) => gpu.state === 'ready' && gpu.software);
  const [effort, setEffort] = useState<keyof typeof EFFORTS>(isSoftware ? 'Quick' : 'Thorough');
  const [busy, start] = useAction();
  const kept = Math.max(1, Math.round((info.splats * percent) / 100));
  const options = { keep: percent / 100, steps: Math.round(EFFORTS[effort] * shrinkSteps(kept)) };
  const run = (): void =>
    start(import('../../workbench/fit/shrink.ts').then(({ shrinkNode }) => shrinkNode(workbench, node.id, options)));
  return (
    <>
      <Outcome node={node} info={info} />
      <Section title="Shrink">
        <Fields
          fields={[
            { kind: 'slider', label: 'Keep, in %', value: percent, min: 1, max: 99, step: 1, onChange: setPercent },
          ]}
        />
        <Row label="Refit">
          <Segmented label="Refit" value={effort} options={EFFORT_OPTIONS} onChange={setEffort} />
        </Row>
        <Facts facts={sizeFacts(info.splats, kept, info.shDegree)} />
        <p className="hint">Keeps the splats that matter most, and refits them to look like the original.</p>
        <Button wide disabled={busy} onClick={run}>
          {`Shrink to ${percent}%`}
        </Button>
      </Section>
    </>
  );
}
