import type { ReactNode } from 'react';
import { create } from 'zustand';
import { timelineSeconds } from '../../runtime/playback.ts';
import { videoSettingsSchema, type VideoSettings } from '../../workbench/view/video-settings.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { rendererField, samplesField } from '../trace/trace-fields.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Select } from '../widgets/select.tsx';

const PATHS = [
  { value: 'turntable', text: 'Turntable' },
  { value: 'views', text: 'Saved views' },
] as const;
const SIZES = ['640 × 360', '1280 × 720', '1920 × 1080', '3840 × 2160', '1080 × 1080', '1080 × 1920'].map((value) => ({
  value,
  text: value,
}));
const RATES = ['24', '30', '60'].map((value) => ({ value, text: value, name: `${value} frames a second` }));

/** Kept while the panel is closed. */
const useVideo = create<VideoSettings & { mode?: 'raster' | 'trace'; samples: number; recording: boolean }>(() => ({
  ...videoSettingsSchema.parse({}),
  samples: 64,
  recording: false,
}));
const choose = useVideo.setState;

async function record(): Promise<void> {
  choose({ recording: true });
  await workbench.jobs.alertOnFailure(
    import('../../workbench/view/video.ts')
      .then(({ recordVideo }) =>
        recordVideo(workbench, { ...useVideo.getState(), asInPage: !workbench.session.getState().plainPicture }),
      )
      .then(saveToDisk),
  );
  choose({ recording: false });
}

function chooseSize(size: string): void {
  const [width, height] = size.split('×').map(Number);
  choose({ width, height });
}

export default function VideoPanel(): ReactNode {
  const { path, width, height, seconds, framesPerSecond, animate, mode, samples, recording } = useVideo();
  const views = useScene(({ scene }) => scene.savedViews.length);
  const traced = useScene(({ scene }) => (mode ? mode === 'trace' : Boolean(scene.view.traced)));
  const lacksViews = path === 'views' && views < 2;
  const tour = lacksViews
    ? 'Save two views or more first.'
    : `Through the ${formatCount(views)} saved views, in their order.`;
  const fields: Field[] = [
    {
      kind: 'slider',
      label: 'Seconds',
      value: seconds,
      min: 1,
      max: 120,
      step: 1,
      onChange: (to) => choose({ seconds: to }),
    },
    rendererField(traced, (on) => choose({ mode: on ? 'trace' : 'raster' })),
  ];
  if (traced)
    fields.push({ ...samplesField(samples), onChange: (count: unknown) => choose({ samples: Number(count) }) });
  if (timelineSeconds(workbench.runtime) > 0)
    fields.push({ kind: 'switch', label: 'Animate', value: animate, onChange: (on) => choose({ animate: on }) });
  return (
    <>
      <Segmented
        label="Path"
        value={path === 'views' ? path : 'turntable'}
        options={PATHS}
        onChange={(to) => choose({ path: to })}
      />
      <p className="hint">{path === 'views' ? tour : 'Once round the point that the camera looks at.'}</p>
      <div className="rows">
        <Row label="Size">
          <Select label="Size" value={`${width} × ${height}`} options={SIZES} onChange={chooseSize} />
        </Row>
        <Row label="Frame rate">
          <Segmented
            label="Frame rate"
            value={String(framesPerSecond)}
            options={RATES}
            onChange={(rate) => choose({ framesPerSecond: Number(rate) })}
          />
        </Row>
        <Fields fields={fields} />
      </div>
      <Button variant="primary" wide disabled={lacksViews || recording} onClick={() => void record()}>
        {recording ? 'Recording…' : `Record ${formatCount(seconds * framesPerSecond)} ${traced ? 'traced ' : ''}frames`}
      </Button>
    </>
  );
}
