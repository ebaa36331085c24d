import { create } from 'zustand';
import type { Scene } from '../../scene/document.ts';
import { surveyTextures, type SurveyedTexture } from '../../workbench/spectrum/survey.ts';
import { workbench } from '../page-workbench.ts';

interface Survey {
  readonly assets?: string;
  readonly textures: readonly SurveyedTexture[];
  readonly running: boolean;
}

export const assetsKey = ({ nodes }: Scene): string => nodes.map(({ id, asset }) => id + asset).join();

/** A survey takes a while, so it is kept for as long as the scene has the same assets. */
export const useSurvey = create<Survey>(() => ({ textures: [], running: false }));

export async function runSurvey(): Promise<void> {
  const [assets, last] = [assetsKey(workbench.scene), useSurvey.getState()];
  if (last.running || last.assets === assets) return;
  useSurvey.setState({ running: true });
  try {
    useSurvey.setState({ assets, textures: await surveyTextures(workbench) });
  } finally {
    useSurvey.setState({ running: false });
  }
}
