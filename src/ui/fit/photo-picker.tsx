import { ChevronLeft, ChevronRight, Download, Video, VideoOff } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Photo } from '../../geometry/captures/capture.ts';
import { isHeldOut } from '../../geometry/captures/fit-settings.ts';
import { showCameras, showPhoto } from '../../workbench/fit/photo.ts';
import { fitStore } from '../../workbench/fit/store.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';
import { Select } from '../widgets/select.tsx';

const show = (index?: number): void => void workbench.jobs.alertOnFailure(showPhoto(workbench, index));

async function saveCapture(): Promise<void> {
  const { shown } = fitStore(workbench).getState();
  if (shown) saveToDisk(await (await import('../../workbench/fit/save-capture.ts')).zipCapture(workbench, shown));
}

export function PhotoPicker({ photos, holdout }: { photos: readonly Photo[]; holdout: number }): ReactNode {
  const index = useSession(({ photo }) => photo?.index);
  const showsCameras = useStore(fitStore(workbench), (state) => state.showsCameras);
  const select = useMemo(() => {
    const options = photos.map(({ name }, i) => ({
      value: String(i),
      text: name,
      group: isHeldOut(i, holdout) ? 'Held out' : 'Fitted to',
    }));
    return (
      <Select
        label="Compare with a photo"
        value={String(index ?? '')}
        options={[{ value: '', text: index === undefined ? 'Compare with a photo…' : 'No photo' }, ...options]}
        onChange={(value) => show(value === '' ? undefined : Number(value))}
      />
    );
  }, [photos, holdout, index]);
  return (
    <div className="fit-photos">
      {select}
      <IconButton
        icon={ChevronLeft}
        label="Previous photo"
        side="top"
        onClick={() => show((index || photos.length) - 1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next photo"
        side="top"
        onClick={() => show(((index ?? -1) + 1) % photos.length)}
      />
      <IconButton
        icon={showsCameras ? Video : VideoOff}
        label={showsCameras ? 'Hide the cameras' : 'Show the cameras'}
        side="top"
        onClick={() => showCameras(workbench, !showsCameras)}
      />
      <IconButton
        icon={Download}
        label="Download the photos and poses"
        side="top"
        onClick={() => void workbench.jobs.alertOnFailure(saveCapture())}
      />
    </div>
  );
}
