/** One texture often covers several parts. What only the hidden ones show of it must not travel with the others. */
import { decodePicture } from '../../formats/picture/decode.ts';
import { writePng } from '../../formats/png/write.ts';
import { withConcealed } from '../../geometry/animation/pose.ts';
import { texturesOf, type TextureUse } from '../../geometry/looks/material.ts';
import { arrange, partState, type ModelEdits } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import { markTexels, paintOver } from '../../geometry/pictures/texel-mask.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { replacementPath } from '../replaced-images.ts';

type Users = Map<number, { readonly primitive: number; readonly use: TextureUse }[]>;

/** By image, the primitives that read it, in any variant. Slots that read it alike are listed once. */
function usersOf({ primitives, materials, variants = [] }: Model, wanted: ReadonlySet<number>): Users {
  const users: Users = new Map();
  for (const primitive of wanted) {
    const looks = [primitives[primitive].material, ...variants.flatMap((each) => each.materials[primitive] ?? [])];
    const uses = new Map(looks.flatMap((look) => texturesOf(materials[look])).map((use) => [JSON.stringify(use), use]));
    for (const use of uses.values())
      if (!users.get(use.image)?.push({ primitive, use })) users.set(use.image, [{ primitive, use }]);
  }
  return users;
}

/** Replacements for the textures that would give away a hidden or deleted part. Each keeps only the texels of shown parts. */
export async function trimmedTextures(model: Model, edits: ModelEdits): Promise<SourceFile[]> {
  const [arrangement, { placements }] = [arrange(model, edits), withConcealed(model)];
  const shown = new Set(
    placements.flatMap(({ part, primitive }) => (partState(arrangement, part).shown ? primitive : [])),
  );
  const removed = new Set(placements.flatMap(({ primitive }) => (shown.has(primitive) ? [] : primitive)));
  const [ofShown, ofRemoved] = [usersOf(model, shown), usersOf(model, removed)];
  const files: SourceFile[] = [];
  // One at a time, since each may take hundreds of megabytes.
  for (const image of ofRemoved.keys()) {
    const picture = ofShown.has(image) && (await decodePicture(model.images[image]));
    if (!picture) continue;
    const maskOf = (users: Users): Uint8Array => {
      const mask = new Uint8Array(picture.width * picture.height);
      for (const { primitive, use } of users.get(image)!) markTexels(mask, picture, model.primitives[primitive], use);
      return mask;
    };
    const kept = maskOf(ofShown);
    if (!kept.includes(0) || !maskOf(ofRemoved).some((isRead, texel) => isRead > kept[texel])) continue;
    paintOver(picture, kept);
    files.push({ path: await replacementPath(model.images[image]), blob: await writePng(picture) });
  }
  return files;
}
