import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GpuStatus } from '../../runtime/state.ts';
import { Button } from '../widgets/button.tsx';
import { Logo } from '../widgets/logo.tsx';
import './unsupported-page.css';

type Unsupported = Extract<GpuStatus, { state: 'unsupported' }>;

/** Text between backticks is set as code. */
const ADVICE: Record<Unsupported['reason'], { title: string; steps: string[] }> = {
  'insecure-address': {
    title: 'WebGPU needs a secure address',
    steps: [
      'On the machine that runs Tessera, use `localhost` in place of its name or number.',
      'From another machine, use an `https://` address. Whoever runs the server can give it one with `tessera serve --cert FILE --key FILE`.',
    ],
  },
  'no-webgpu': {
    title: 'This browser has no WebGPU',
    steps: [
      'Open this address in a current Chrome or Edge.',
      'If this is one, update it, or ask whoever manages it whether WebGPU has been turned off.',
    ],
  },
  'no-adapter': {
    title: 'WebGPU found no graphics card',
    steps: [
      'Turn on graphics acceleration at `chrome://settings/system` and restart the browser.',
      'On Linux, also enable `chrome://flags/#enable-unsafe-webgpu` and `chrome://flags/#enable-vulkan`.',
      'If it still fails, `chrome://gpu` says why. A newer graphics driver usually mends it.',
    ],
  },
  'no-device': {
    title: 'The graphics card could not be started',
    steps: [
      'Close other tabs and programs that use the graphics card, then try again.',
      'If it still fails, restart the browser and update the graphics driver.',
    ],
  },
};

export function UnsupportedPage({ status: { reason, message } }: { status: Unsupported }): ReactNode {
  const { title, steps } = ADVICE[reason];
  return (
    <main className="unsupported">
      <div>
        <Logo sizePx={36} />
        <div role="alert">
          <h1>{title}</h1>
          <p>Tessera draws with WebGPU, on your own graphics card. {message}</p>
        </div>
        <h2>What to do</h2>
        <ol>
          {steps.map((step) => (
            <li key={step}>
              {step.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
            </li>
          ))}
        </ol>
        <Button icon={RotateCw} onClick={() => location.reload()}>
          Try again
        </Button>
      </div>
    </main>
  );
}
