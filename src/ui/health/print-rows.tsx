import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { longestSide } from '../../geometry/maths/bounds.ts';
import { SIZE_RANGE } from '../../geometry/meshes/remesh-request.ts';
import { usualThinWall } from '../../geometry/meshes/repair-request.ts';
import type { SceneNode } from '../../scene/document.ts';
import { originalsOf } from '../../scene/originals.ts';
import { MILLIMETRES_IN } from '../../scene/schema/unit.ts';
import { stanceOf } from '../../workbench/repair/remesh-source.ts';
import { formatNumber } from '../format.ts';
import { createObjectSettings } from '../object-settings.ts';
import { workbench } from '../page-workbench.ts';
import { usePrintScale } from '../print-scale.ts';
import { useAssetInfo, useScene } from '../stores.ts';
import { Row } from '../widgets/section.tsx';
import './health.css';

/** How large an object prints. */
export interface Print {
  /** Of its file. */
  readonly millimetresPerUnit: number;
  /** Its longest side, in millimetres. Undefined until its file has been read. */
  readonly size: number | undefined;
  readonly resize: (size: number) => void;
}

export function usePrint(node: SceneNode): Print {
  const [scale, choose] = usePrintScale([node]);
  const unit = useScene(({ scene }) => scene.unit);
  const info = useAssetInfo(node);
  const factor = scale.millimetresPerUnit / MILLIMETRES_IN[unit ?? 'mm'];
  const millimetresPerUnit = factor * stanceOf(workbench, node).millimetresPerUnit;
  const size = info && millimetresPerUnit * longestSide(info.bounds);
  const resize = (wanted: number): void => choose({ millimetresPerUnit: (scale.millimetresPerUnit * wanted) / size! });
  return { millimetresPerUnit, size, resize };
}

/** By the object's original, so that a repaired copy is held to the same limit. */
const typedLimits = createObjectSettings<number>();

/** The millimetres below which a wall is thin, and a way to change them. Zero until the object's file has been read. */
export function useThinLimit(node: SceneNode): [number, (millimetres: number) => void] {
  const [[original], { size = 0 }] = [originalsOf(workbench.scene, node), usePrint(node)];
  const typed = useStore(typedLimits, (limits) => limits[original]);
  return [typed ?? usualThinWall(size), (millimetres) => typedLimits.setState({ [original]: millimetres })];
}

interface LengthRowProps {
  readonly label: string;
  readonly millimetres: number;
  readonly onChange: (millimetres: number) => void;
}

/** It reports a length only when the typing ends, since each one starts a check. */
export function LengthRow({ label, millimetres, onChange }: LengthRowProps): ReactNode {
  const shown = formatNumber(millimetres);
  const commit = (input: HTMLInputElement): void => {
    const value = Number(input.value.replace(',', '.'));
    if (value >= SIZE_RANGE.min && value <= SIZE_RANGE.max && value !== Number(shown)) onChange(value);
    else input.value = shown;
  };
  return (
    <Row label={label}>
      <span className="health-length">
        <input
          key={shown}
          className="health-thickness"
          aria-label={`${label}, mm`}
          inputMode="decimal"
          defaultValue={shown}
          onBlur={({ currentTarget }) => commit(currentTarget)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
        mm
      </span>
    </Row>
  );
}
