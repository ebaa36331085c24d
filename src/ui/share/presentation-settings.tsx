import type { ReactNode } from 'react';
import { linearFromSrgb, srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { LIMITS } from '../../scene/document.ts';
import { backgroundOf, titleOf } from '../../scene/presentation.ts';
import type { Presentation } from '../../scene/schema/presentation.ts';
import { setPresentation } from '../../workbench/view/presentation.ts';
import { CameraRow } from '../cameras/camera-row.tsx';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { ColorRow } from '../widgets/color-row.tsx';
import { Fold, Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { CameraLimitRows, NumberRow } from './camera-limit-rows.tsx';
import { TourList } from './tour-list.tsx';
import './presentation-settings.css';

const NAVIGATIONS = [
  { value: 'orbit', text: 'Orbit' },
  { value: 'fly', text: 'Fly' },
  { value: 'walk', text: 'Walk' },
] as const;

const EXTRAS = { measurements: 'Measurements', sections: 'Section planes', animation: 'Animation' } as const;

const each = ([red, green, blue]: Vec3, convert: (part: number) => number): Vec3 => [
  convert(red),
  convert(green),
  convert(blue),
];

const set = (patch: Presentation): void => setPresentation(workbench, patch);

/** Changes that follow one another in one control are one step to undo. */
const keepSetting = (patch: Presentation): void =>
  setPresentation(workbench, patch, { gesture: Object.keys(patch)[0] });

/** The author's choices of what a visitor sees. They are part of the scene, so they are saved and can be undone. */
export function PresentationSettings(): ReactNode {
  const scene = useScene((state) => state.scene);
  const hasClips = useSession(({ assets }) => scene.nodes.some(({ asset }) => assets[asset]?.clips));
  const { presentation = {} } = scene;
  const has = { measurements: scene.measurements.length > 0, sections: scene.sections.length > 0, animation: hasClips };
  const extras = (Object.keys(EXTRAS) as (keyof typeof EXTRAS)[]).filter((key) => has[key]);
  return (
    <div className="rows presentation" onBlur={workbench.history.endGesture}>
      <Row label="Title">
        <input
          className="text-box"
          aria-label="Title"
          placeholder={titleOf({ ...scene, presentation: undefined })}
          value={presentation.title ?? ''}
          maxLength={LIMITS.nameLength}
          onChange={({ target }) => keepSetting({ title: target.value || undefined })}
        />
      </Row>
      <Row label="Description">
        <textarea
          className="text-box"
          aria-label="Description"
          value={presentation.description ?? ''}
          maxLength={LIMITS.textLength}
          onChange={({ target }) => keepSetting({ description: target.value || undefined })}
        />
      </Row>
      <Fold title="Start view, tour and limits">
        <CameraRow label="Start view" value={presentation.start} onChange={(start) => set({ start })} />
        {!presentation.start && <p className="hint">Until you fix one, visitors start where your camera is.</p>}
        <ColorRow
          label="Background"
          value={each(backgroundOf(scene), linearFromSrgb)}
          onChange={(color) => keepSetting({ background: each(color, (part) => Math.min(1, srgbFromLinear(part))) })}
        />
        <Row label="Move by">
          <Segmented
            label="Move by"
            value={presentation.navigation ?? 'orbit'}
            options={NAVIGATIONS}
            onChange={(navigation) => set({ navigation })}
          />
        </Row>
        <NumberRow
          label="Eye height"
          unit={scene.unit}
          empty="Automatic"
          value={presentation.eyeHeight}
          onChange={(eyeHeight) => set({ eyeHeight })}
        />
        <CameraLimitRows limits={presentation.limits ?? {}} unit={scene.unit} onChange={(limits) => set({ limits })} />
        {extras.length > 0 && (
          <Row label="Show">
            <div className="rows">
              {extras.map((key) => (
                <label key={key} className="share-choice">
                  <input
                    type="checkbox"
                    checked={presentation[key] !== false}
                    onChange={({ target }) => set({ [key]: target.checked ? undefined : false })}
                  />
                  {EXTRAS[key]}
                </label>
              ))}
            </div>
          </Row>
        )}
        <Row label="Tour">
          <TourList scene={scene} onChange={(tour) => set({ tour })} />
        </Row>
      </Fold>
    </div>
  );
}
