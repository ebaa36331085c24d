import type { CameraPose } from '../../scene/document.ts';
import type { BorrowedCamera } from '../session.ts';

/** `pose` with the user's own roll, field of view and projection again, except where it has left the photo's already. */
export function withOwnLens(pose: CameraPose, { photo, own }: BorrowedCamera): CameraPose {
  const keepsField = pose.fieldOfViewDegrees === photo.fieldOfViewDegrees;
  // A whole new pose, such as a saved view, may agree with the photo's in having no roll.
  const keepsRoll = pose.rollDegrees === photo.rollDegrees && (keepsField || photo.rollDegrees !== undefined);
  return {
    ...pose,
    ...(keepsField && {
      fieldOfViewDegrees: own.fieldOfViewDegrees,
      orthographic: pose.orthographic ?? own.orthographic,
    }),
    ...(keepsRoll && { rollDegrees: own.rollDegrees }),
  };
}
