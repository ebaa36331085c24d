import type { TraceSettings } from '../../geometry/rays/trace-settings.ts';
import { setTraceSettings } from '../../workbench/view/trace.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import type { Field } from '../widgets/field-binding.ts';

const USUAL_COUNTS = [1, 4, 16, 64, 256, 1024, 4096, 16_384];

export function samplesField(samples: number): Field {
  const counts = [...new Set([...USUAL_COUNTS, samples])].sort((a, b) => a - b);
  return {
    kind: 'choice',
    label: 'Samples',
    value: String(samples),
    options: counts.map((count) => ({ value: String(count), text: formatCount(count) })),
    onChange: (count) => setTraceSettings(workbench, { samples: Number(count) }),
  };
}

export function traceSwitch(label: string, name: 'denoise' | 'ground', settings: TraceSettings): Field {
  return {
    kind: 'switch',
    label,
    value: settings[name],
    onChange: (on) => setTraceSettings(workbench, { [name]: on }),
  };
}

/** For a picture or a video, which need not be made as the viewport is. */
export function rendererField(traced: boolean, onChange: (traced: boolean) => void): Field {
  return {
    kind: 'choice',
    label: 'Renderer',
    value: traced ? 'trace' : 'raster',
    options: [
      { value: 'raster', text: 'Fast' },
      { value: 'trace', text: 'Path traced' },
    ],
    onChange: (mode) => onChange(mode === 'trace'),
  };
}
