import { Download, Play, Timer } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { BenchResult } from '../../bench/run.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { formatBytes, formatMilliseconds, formatRatio, formatShare } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useSceneIsEmpty } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Placeholder } from '../widgets/section.tsx';
import { benchStore, runSuites, SUITES } from './bench-store.ts';
import './bench-panel.css';

function saveResults(): void {
  const { gpu } = workbench.session.getState();
  const report = { adapter: gpu.state === 'ready' ? gpu.adapter : '', results: benchStore.getState().results };
  saveToDisk(new File([JSON.stringify(report, undefined, 2)], 'tessera-bench.json'));
}

function peerText({ peer, ms }: BenchResult): string {
  if (!peer) return '';
  return 'ms' in peer
    ? `${peer.name}: ${formatMilliseconds(peer.ms)}, ${formatRatio(peer.ms / ms)} as long`
    : `${peer.name} did not run: ${peer.failure}`;
}

function ResultRow({ result }: { result: BenchResult }): ReactNode {
  const { name, ms, spread, samples, peakBytes, bandwidthShare, passes, check } = result;
  return (
    <tr>
      <th scope="row">
        <details>
          <summary>{name}</summary>
          <p className="hint">Checked: {check}</p>
          <ol className="bench-passes hint" aria-label="Passes, the longest first">
            {passes
              .toSorted((a, b) => b.ms - a.ms)
              .map((pass) => (
                <li key={pass.name}>
                  <span>{pass.name}</span> <span>{formatMilliseconds(pass.ms)}</span>
                </li>
              ))}
          </ol>
        </details>
      </th>
      <td>{formatMilliseconds(ms)}</td>
      <td>{samples > 1 ? formatShare(spread) : 'One run'}</td>
      <td>{formatBytes(peakBytes)}</td>
      <td>{bandwidthShare !== undefined && formatShare(bandwidthShare)}</td>
      <td>{peerText(result)}</td>
    </tr>
  );
}

export default function BenchPanel(): ReactNode {
  const { results, running } = useStore(benchStore);
  const empty = useSceneIsEmpty();
  const busy = running !== undefined;
  return (
    <div className="bench">
      <div className="bench-suites">
        <Button
          variant="primary"
          icon={Play}
          disabled={busy}
          onClick={() => void runSuites(SUITES.map(({ value }) => value))}
        >
          Run all
        </Button>
        {SUITES.map(({ value, text }) => (
          <Button key={value} disabled={busy || (empty && value === 'scene/')} onClick={() => void runSuites([value])}>
            {text}
          </Button>
        ))}
        <span className="hint truncate" role="status">
          {busy && `Timing ${running}…`}
        </span>
        <IconButton
          icon={Download}
          label="Save the results as JSON"
          disabled={results.length === 0}
          onClick={saveResults}
        />
      </div>
      {results.length === 0 ? (
        <Placeholder icon={Timer}>
          Time each engine on your own GPU. Leave the page alone meanwhile, and close other programs that use it.
        </Placeholder>
      ) : (
        <table aria-label="Benchmark results">
          <thead>
            <tr>
              {['Workload', 'Median', 'Spread', 'GPU memory', 'Of copy speed', 'Peer'].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {results.map((result) => (
              <ResultRow key={result.name} result={result} />
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
