import type { SpectrumFilter } from '../../geometry/pictures/spectrum-settings.ts';
import type { RenderOptions } from '../../runtime/pictures/render.ts';
import type { NodeId } from '../../scene/document.ts';
import type { AliasingReport } from '../spectrum/aliasing.ts';
import type { FieldExportOptions } from '../spectrum/field-view.ts';
import type { Agreement, FieldAnalysis, FieldOptions, Smoothed, SmoothOptions } from '../spectrum/field.ts';
import type { SpectrumExportOptions, SpectrumFormat, SpectrumOptions, SpectrumReport } from '../spectrum/measure.ts';
import type { TextureRef } from '../spectrum/store.ts';
import type { SurveyedTexture } from '../spectrum/survey.ts';
import type { Workbench } from '../workbench.ts';

export interface SpectraApi {
  /** The signed distances to a mesh's solid on a dense grid, with their spectrum. */
  distanceField(id: NodeId, options?: FieldOptions): Promise<FieldAnalysis>;
  exportFieldSpectrum(field: FieldAnalysis, format: SpectrumFormat, options?: FieldExportOptions): Promise<File>;
  /** The feature size down to which a result agrees with what it was made from. */
  agreement(id: NodeId, options?: FieldOptions): Promise<Agreement>;
  /** Puts a low-pass filtered solid in a mesh's place, and hides the mesh. */
  smooth(id: NodeId, options: SmoothOptions): Promise<Smoothed>;
  /** The radial power and the peaks of the viewport's frame, a texture or a render. */
  spectrum(options?: SpectrumOptions): Promise<SpectrumReport>;
  exportSpectrum(format: SpectrumFormat, options?: SpectrumExportOptions): Promise<File>;
  /** Compares a view, by default the viewport's, with a supersampled one. */
  aliasing(view?: RenderOptions): Promise<AliasingReport>;
  /** Each texture's size, and the size that its content needs. */
  surveyTextures(): Promise<SurveyedTexture[]>;
  filterTexture(texture: TextureRef, filter: SpectrumFilter): Promise<void>;
  exportTexture(texture: TextureRef): Promise<File>;
}

export const spectraApi = (workbench: Workbench): SpectraApi => ({
  distanceField: async (id, options) => (await import('../spectrum/field.ts')).distanceField(workbench, id, options),
  exportFieldSpectrum: async (...given) =>
    (await import('../spectrum/field-view.ts')).exportFieldSpectrum(workbench, ...given),
  agreement: async (id, options) => (await import('../spectrum/field.ts')).measureAgreement(workbench, id, options),
  smooth: async (id, options) => (await import('../spectrum/field.ts')).smoothNode(workbench, id, options),
  spectrum: async (options) => (await import('../spectrum/measure.ts')).measureSpectrum(workbench, options),
  exportSpectrum: async (format, options) =>
    (await import('../spectrum/measure.ts')).exportSpectrum(workbench, format, options),
  aliasing: async (view) => (await import('../spectrum/aliasing.ts')).measureAliasing(workbench, view),
  surveyTextures: async () => (await import('../spectrum/survey.ts')).surveyTextures(workbench),
  filterTexture: async (texture, filter) =>
    (await import('../spectrum/filter.ts')).filterTexture(workbench, texture, filter),
  exportTexture: async (texture) => (await import('../spectrum/textures.ts')).exportTexture(workbench, texture),
});
