import type { ReactNode } from 'react';
import { momentOf } from '../runtime/clips.ts';
import type { SceneNode } from '../scene/document.ts';
import { useSession } from './stores.ts';
import { Row } from './widgets/section.tsx';
import { Segmented } from './widgets/segmented.tsx';

/** Whether the timeline has taken any of these objects out of its rest pose. */
export const useIsPosed = (nodes: readonly SceneNode[]): boolean =>
  useSession((session) => nodes.some((node) => momentOf(node, session, 0)));

interface PoseRowProps {
  readonly posed: boolean;
  readonly onChange: (posed: boolean) => void;
  /** What is taken in place of the pose. */
  readonly otherwise?: string;
}

export function PoseRow({ posed, onChange, otherwise = 'At rest' }: PoseRowProps): ReactNode {
  const options = [
    { value: 'screen', text: 'On screen' },
    { value: 'other', text: otherwise },
  ];
  return (
    <Row label="Pose">
      <Segmented
        label="Pose"
        value={posed ? 'screen' : 'other'}
        options={options}
        onChange={(value) => onChange(value === 'screen')}
      />
    </Row>
  );
}
