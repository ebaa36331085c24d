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

/** Spectra and distance fields. See docs/reference/spectrum.md and docs/reference/fields.md. */
export interface SpectraApi {
  /** Returns the signed distances to a mesh's solid on a dense grid, with their spectrum. */
  distanceField(id: NodeId, options?: FieldOptions): Promise<FieldAnalysis>;
  /** Writes the spectrum that `distanceField` returned as a file, as `tessera spectrum` does. */
  exportFieldSpectrum(field: FieldAnalysis, format: SpectrumFormat, options?: FieldExportOptions): Promise<File>;
  /** Returns the feature size down to which a result agrees with what it was made from. */
  agreement(id: NodeId, options?: FieldOptions): Promise<Agreement>;
  /** Makes a smoothed solid of a mesh by a low-pass filter, and hides the mesh. */
  smooth(id: NodeId, options: SmoothOptions): Promise<Smoothed>;
  /**
   * Returns the radial power and the peaks of a `texture`, of a picture drawn with the options in `render`, or else of
   * the viewport.
   */
  spectrum(options?: SpectrumOptions): Promise<SpectrumReport>;
  /** Writes that spectrum as a picture, a table or a NumPy array. */
  exportSpectrum(format: SpectrumFormat, options?: SpectrumExportOptions): Promise<File>;
  /** Measures the false detail in a view, by default the viewport's, against a supersampled one. */
  aliasing(view?: RenderOptions): Promise<AliasingReport>;
  /** Lists each texture with its size, and the size that its content needs. */
  surveyTextures(): Promise<SurveyedTexture[]>;
  /** Applies a low pass, a high pass or notches to a texture, as one undo step. */
  filterTexture(texture: TextureRef, filter: SpectrumFilter): Promise<void>;
  /** Returns a texture as a file. */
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
