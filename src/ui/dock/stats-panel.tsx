import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { spectrumStore } from '../../workbench/spectrum/store.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { formatBytes, formatCount, formatMilliseconds } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useSceneIsEmpty, useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Facts } from '../widgets/section.tsx';
import './stats-panel.css';

const ACRONYMS = /\b(bvh|fft|sh)\b/g;

interface BreakdownProps {
  readonly title: string;
  readonly total?: string;
  readonly parts: readonly { readonly name: string; readonly amount: number }[];
  readonly format: (amount: number) => string;
  readonly whenEmpty?: string;
}

function Breakdown({ title, total, parts, format, whenEmpty }: BreakdownProps): ReactNode {
  const largest = Math.max(...parts.map((part) => part.amount)) || 1;
  return (
    <section>
      <header>
        <h3>{title}</h3>
        <span>{total}</span>
      </header>
      {parts.length === 0 ? (
        <p className="hint">{whenEmpty}</p>
      ) : (
        <table aria-label={title}>
          <tbody>
            {parts.map(({ name, amount }) => (
              <tr key={name}>
                <th scope="row">{name.replace(ACRONYMS, (acronym) => acronym.toUpperCase())}</th>
                <td className="stats-bar" aria-hidden>
                  <div>
                    <div style={{ width: `${(100 * amount) / largest}%` }} />
                  </div>
                </td>
                <td>{format(amount)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

/** Its tab is hidden while this one shows, so it is no part of the present frame's time. */
function SpectrumTimes(): ReactNode {
  const passTimes = useStore(spectrumStore(workbench), (spectrum) => spectrum.passTimes);
  if (passTimes.length === 0) return null;
  return (
    <Breakdown
      title="Spectrum, when last shown"
      total={formatMilliseconds(passTimes.reduce((sum, pass) => sum + pass.ms, 0))}
      parts={passTimes.map(({ name, ms }) => ({ name, amount: ms }))}
      format={formatMilliseconds}
    />
  );
}

export function StatsPanel(): ReactNode {
  const empty = useSceneIsEmpty();
  const frame = useSession((session) => (empty ? undefined : session.frame));
  const memory = useSession((session) => session.memory);
  const passes = frame?.passTimes.map(({ name, ms }) => ({ name, amount: ms })) ?? [];
  const owners = memory?.owners.map(({ owner, bytes }) => ({ name: owner, amount: bytes })) ?? [];
  const frameMs = passes.reduce((sum, pass) => sum + pass.amount, 0);
  return (
    <div className="stats">
      <div className="stats-times">
        <Breakdown
          title="Time per pass"
          total={passes.length > 0 ? formatMilliseconds(frameMs) : undefined}
          parts={passes}
          format={formatMilliseconds}
          whenEmpty={frame ? 'This GPU offers no timers.' : 'Nothing has been drawn.'}
        />
        {frame && <SpectrumTimes />}
        <Button icon={COMMANDS.Benchmark.icon} onClick={() => runCommand(COMMANDS.Benchmark)}>
          {COMMANDS.Benchmark.label}
        </Button>
      </div>
      <Breakdown
        title="Memory by owner"
        total={memory && `${formatBytes(memory.used + memory.pooled)} of ${formatBytes(memory.budget)}`}
        parts={memory?.pooled ? [...owners, { name: 'idle scratch', amount: memory.pooled }] : owners}
        format={formatBytes}
        whenEmpty="No GPU memory is in use."
      />
      {frame && (
        <section>
          <header>
            <h3>Last frame</h3>
          </header>
          <Facts
            facts={[
              ['Size', `${frame.width} × ${frame.height}`],
              ['Splats in view', formatCount(frame.visibleSplats)],
              ['Tile entries', formatCount(frame.tileEntries)],
              ['Frames drawn', formatCount(frame.count)],
            ]}
          />
        </section>
      )}
    </div>
  );
}
