import type { ReactNode } from 'react';
import type { SharePreview } from '../../workbench/sharing/link.ts';
import type { LeftOut } from '../../workbench/sharing/packing.ts';
import { formatBytes, formatCount } from '../format.ts';
import { useScene } from '../stores.ts';

const NAMED_OBJECTS = 3;
const LIST = new Intl.ListFormat('en');

const LEFT_OUT: Record<LeftOut, string> = {
  'hidden objects': 'hidden objects',
  'hidden parts': 'hidden and deleted parts',
  'deleted splats': 'deleted and cropped splats',
  'undrawn parts': 'parts of files that are not drawn',
  'unfiltered textures': 'textures from before a filter',
  'unrelated files': 'other files in a zip or 3MF',
  'survey records': 'the photographs, times and notes in point cloud files',
  'animation clips': 'the animation of FBX and USD files',
  'picture metadata': 'Exif data and other tags of pictures',
  'local paths': 'local paths',
  'private addresses': 'addresses that may hold a key',
};

function Line({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** What will be sent, and what will not. */
export function Contents({ objects, bytes, firstBytes = bytes, hosts, leftOut, missing }: SharePreview): ReactNode {
  const isCut = useScene(({ scene }) => scene.sections.some(({ enabled }) => enabled));
  const more = objects.length - NAMED_OBJECTS;
  const names = more > 1 ? [...objects.slice(0, NAMED_OBJECTS), `${formatCount(more)} more`] : objects;
  const omitted = Object.entries(LEFT_OUT).flatMap(([kind, words]) => (leftOut.includes(kind as LeftOut) ? words : []));
  return (
    <dl className="share-contents" aria-label="What will be sent">
      <Line name="Sends">{LIST.format(names) || 'Nothing: no object is shown'}</Line>
      <Line name="Size">
        {formatBytes(bytes)}
        {hosts.length > 0 && `, and files that must stay on ${LIST.format(hosts)}`}
      </Line>
      {firstBytes < bytes / 2 && (
        <Line name="Download">{formatBytes(firstBytes)} for the first view, and the rest as it is needed</Line>
      )}
      {omitted.length > 0 && (
        <Line name="Leaves out">{LIST.format(omitted).replace(/^./, (first) => first.toUpperCase())}</Line>
      )}
      {missing.length > 0 && <Line name="Missing">{LIST.format(missing.slice(0, NAMED_OBJECTS))}</Line>}
      {isCut && <Line name="Sections">Objects are sent whole. To remove splats, crop them.</Line>}
    </dl>
  );
}
