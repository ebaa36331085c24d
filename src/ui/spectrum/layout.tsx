import { Download, TriangleAlert, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { SPECTRUM_COLOR_MAPS, SPECTRUM_VIEWS } from '../../geometry/pictures/spectrum-settings.ts';
import { shownPlaneFile } from '../../workbench/spectrum/plane.ts';
import { spectrumStore } from '../../workbench/spectrum/store.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Menu, MenuItem } from '../widgets/menu.tsx';
import { Callout } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Select } from '../widgets/select.tsx';
import { ReadOut } from './read-out.tsx';
import { SpectrumPicture, VIEW_NAMES, type PictureProps } from './spectrum-picture.tsx';
import { MAX_ZOOM, zoomed } from './zoom.ts';
import './spectrum-panel.css';

export interface Pane {
  readonly name: string;
  /** It exists only while its pane is chosen. */
  readonly content: ReactNode;
}

export interface Export {
  readonly text: string;
  readonly hint: string;
  readonly file: () => Promise<File>;
}

interface LayoutProps extends PictureProps {
  readonly picker: ReactNode;
  /** The source's own, beside the picker. */
  readonly controls?: ReactNode;
  readonly panes: readonly Pane[];
  readonly exports: readonly Export[];
}

export const planeExports = (name: string): Export[] => [
  { text: 'PNG', hint: 'This view, a pixel for each bin', file: () => shownPlaneFile(workbench, name, 'png') },
  { text: 'NPY', hint: 'The complex bins', file: () => shownPlaneFile(workbench, name, 'npy') },
];

export const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1);

function LookControls(): ReactNode {
  const view = useStore(spectrumStore(workbench), (state) => state.view);
  const colors = useStore(spectrumStore(workbench), (state) => state.colors);
  const zoom = useStore(spectrumStore(workbench), (state) => state.zoom);
  const zoomBy = (times: number) => (): void => spectrumStore(workbench).setState({ zoom: zoomed(zoom, times) });
  return (
    <div className="spectrum-look">
      <Select
        label="Part of the spectrum"
        value={view}
        options={SPECTRUM_VIEWS.map((value) => ({ value, text: VIEW_NAMES[value] }))}
        onChange={(chosen) => spectrumStore(workbench).setState({ view: chosen })}
      />
      <Select
        label="Colour map"
        value={colors[view]}
        options={SPECTRUM_COLOR_MAPS.map((value) => ({ value, text: capitalised(value) }))}
        onChange={(chosen) => spectrumStore(workbench).setState({ colors: { ...colors, [view]: chosen } })}
      />
      <IconButton icon={ZoomOut} label="Zoom out" side="top" disabled={zoom.factor <= 1} onClick={zoomBy(0.5)} />
      <IconButton icon={ZoomIn} label="Zoom in" side="top" disabled={zoom.factor >= MAX_ZOOM} onClick={zoomBy(2)} />
    </div>
  );
}

/** The tab for any source: the picture of whatever was last given to `showPlane`, and beside it the source's panes. */
export function SpectrumLayout({ picker, controls, panes, exports, scale, onPaint }: LayoutProps): ReactNode {
  const name = usePage((page) => page.spectrumPane);
  const failure = useStore(spectrumStore(workbench), (state) => state.failure);
  const pane = panes.find((candidate) => candidate.name === name) ?? panes[0];
  const saveButton = (
    <Button variant="ghost" icon={Download}>
      Save as
    </Button>
  );
  return (
    <div className="spectrum">
      <header className="spectrum-toolbar">
        {picker}
        {controls}
        <LookControls />
        <Menu trigger={saveButton} align="end">
          {exports.map(({ text, hint, file }) => (
            <MenuItem
              key={text}
              hint={hint}
              onClick={() => void workbench.jobs.alertOnFailure(file().then(saveToDisk))}
            >
              {text}
            </MenuItem>
          ))}
        </Menu>
      </header>
      {failure ? (
        <Callout icon={TriangleAlert}>
          <strong>There is no spectrum.</strong> {failure}
        </Callout>
      ) : (
        <>
          <div className="spectrum-body">
            <SpectrumPicture scale={scale} onPaint={onPaint} />
            <div className="spectrum-side">
              <Segmented
                label="Question"
                value={pane.name}
                options={panes.map((each) => ({ value: each.name, text: each.name }))}
                onChange={(chosen) => usePage.setState({ spectrumPane: chosen })}
              />
              <section key={pane.name} className="spectrum-pane" aria-label={pane.name}>
                {pane.content}
              </section>
            </div>
          </div>
          <ReadOut scale={scale} />
        </>
      )}
    </div>
  );
}
