import { naming } from '../../formats/format-error.ts';
import { referencesOf } from '../../formats/references.ts';
import { baseName, type AssetFiles } from '../../formats/source.ts';
import type { ZipInput } from '../../formats/zip/write-zip.ts';
import type { Capture } from '../../geometry/captures/capture.ts';
import type { BlocksTask, SiteBlock } from '../../geometry/captures/site.ts';
import type { Atlas } from '../../geometry/looks/atlas.ts';
import type { Panorama } from '../../geometry/looks/panorama.ts';
import type { IcpStart } from '../../geometry/compare/icp.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Pieces } from '../../geometry/meshes/pieces.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { Mask } from '../../geometry/splats/mask.ts';
import type { Cell, CellsTask } from '../../geometry/splats/cells.ts';
import type { Splats } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type * as atlas from '../atlas/tasks.ts';
import type { CoarseMasksTask } from '../coarse-masks.ts';
import type { CollisionTask } from '../collision/task.ts';
import type { CsvTask } from '../compare/csv.ts';
import type { DividedMesh } from '../compare/divide.ts';
import type { Facets } from '../compare/facets.ts';
import type { StartsTask } from '../compare/find-starts.ts';
import type { OutsidesTask } from '../compare/outsides.ts';
import type { SplatSource } from '../edit-splats-task.ts';
import type { Exported, ExportTask } from '../export-task.ts';
import { groupFiles, type GroupOptions } from '../group-files.ts';
import type { PlacedBodies } from '../health/bodies.ts';
import type { ModelInfo } from '../info.ts';
import type * as pieces from '../levels/pieces.ts';
import { openAsset } from '../open.ts';
import type { MeasureTask, MeshMeasures } from '../parts/measure.ts';
import type { RestructureOutcome, RestructureTask } from '../parts/task.ts';
import type { PartMeasures } from '../part-measures.ts';
import type { BakeTask } from '../publish/bake-splats.ts';
import type { CleanAsset } from '../publish/clean-copy.ts';
import type { SogPart, ThinTask } from '../publish/thin-sog.ts';
import type { ViewerAsset } from '../publish/viewer-asset.ts';
import type { MeshesTask } from '../publish/viewer-meshes.ts';
import type { SplatsTask } from '../publish/viewer-splats.ts';
import type { WithoutPartsTask } from '../publish/without-parts.ts';
import type { PreparedSource } from '../remesh/prepare.ts';
import type { SeenSurfaceTask } from '../remesh/seen-surface.ts';
import type { DescribeTask, SourceTask } from '../remesh/tasks.ts';
import type { Hole } from '../repair/repair-model.ts';
import type { RestingTask } from '../repair/resting-face.ts';
import type * as repair from '../repair/tasks.ts';
import { GENERATORS, type SampleId } from '../samples/generators.ts';
import { fetchablePaths } from '../side-files.ts';
import type * as simplify from '../simplify/tasks.ts';
import { findPeaks, type Peak, type PeakSearch } from '../spectrum/peaks.ts';
import { trueResolution, type ResolutionTask, type TrueResolution } from '../spectrum/resolution.ts';
import { splitAsset } from '../split-asset.ts';
import type { Judgement, JudgeTask } from '../upright/judge.ts';
import { withWebTeam } from './web-team.ts';

export type ReportProgress = (share: number) => void;

/** What a worker can be asked to do. Inputs are copied; the typed arrays of results are transferred. */
export const TASKS = {
  async group(task: {
    files: SourceFile[];
    options: GroupOptions;
  }): Promise<{ assets: AssetFiles[]; refused: { fileName: string; reason: string }[] }> {
    const { assets, refused } = await groupFiles(task.files, task.options);
    return { assets, refused: refused.map(({ fileName, reason }) => ({ fileName, reason })) };
  },
  async sideFiles(file: SourceFile): Promise<{ needed: string[]; isStreamable?: boolean }> {
    const { needed, isStreamable } = await referencesOf(file);
    return { needed: fetchablePaths(needed), isStreamable };
  },
  split: splitAsset,
  open: (asset: AssetFiles, onProgress: ReportProgress): Promise<Model> =>
    withWebTeam((team) => openAsset(asset, { onProgress, team })),
  judgeContent: async (task: JudgeTask): Promise<Judgement> => (await import('../upright/judge.ts')).judgeContent(task),
  export: async (task: ExportTask, onProgress: ReportProgress): Promise<Exported> =>
    (await import('../export-task.ts')).runExportTask(task, onProgress),
  coarseMasks: async (task: CoarseMasksTask): Promise<Mask[]> => (await import('../coarse-masks.ts')).coarseMasks(task),
  editSplats: async (source: SplatSource): Promise<Splats[]> =>
    (await import('../edit-splats-task.ts')).packEdited(source),
  cleanAsset: async (asset: AssetFiles): Promise<CleanAsset> =>
    (await import('../publish/clean-asset.ts')).cleanAsset(asset),
  withoutParts: async (task: WithoutPartsTask): Promise<CleanAsset> =>
    (await import('../publish/without-parts.ts')).withoutParts(task),
  restructure: async (task: RestructureTask): Promise<RestructureOutcome> =>
    (await import('../parts/task.ts')).runRestructureTask(task),
  repair: async (task: repair.RepairTask, onProgress: ReportProgress): Promise<repair.RepairOutcome> =>
    (await import('../repair/tasks.ts')).runRepairTask(task, onProgress),
  holes: async (task: repair.HolesTask): Promise<Hole[]> => (await import('../repair/tasks.ts')).runHolesTask(task),
  shape: async (task: repair.ShapeTask): Promise<repair.ShapedFile[]> =>
    (await import('../repair/tasks.ts')).runShapeTask(task),
  restingFace: async (task: RestingTask): Promise<Vec3> =>
    (await import('../repair/resting-face.ts')).restingFace(task),
  measure: async (task: MeasureTask): Promise<MeshMeasures> =>
    (await import('../parts/measure.ts')).runMeasureTask(task),
  bakeSplats: async (task: BakeTask, onProgress: ReportProgress): Promise<CleanAsset> =>
    withWebTeam(async (team) => (await import('../publish/bake-splats.ts')).bakeSplats(task, onProgress, team)),
  sogParts: async (assets: readonly AssetFiles[]): Promise<SogPart[] | undefined> =>
    (await import('../publish/thin-sog.ts')).sogPartsOf(assets),
  thinSog: async (task: ThinTask): Promise<SourceFile[]> => (await import('../publish/thin-sog.ts')).thinSog(task),
  splatsForViewer: async (task: SplatsTask, onProgress: ReportProgress): Promise<ViewerAsset> =>
    withWebTeam(async (team) => (await import('../publish/viewer-splats.ts')).splatsForViewer(task, onProgress, team)),
  meshesForViewer: async (task: MeshesTask): Promise<ViewerAsset> =>
    (await import('../publish/viewer-meshes.ts')).meshesForViewer(task),
  cutIntoPieces: async (source: SplatSource): Promise<SplatSource[]> =>
    (await import('../levels/pieces.ts')).cutIntoPieces(source),
  surveyPiece: async (task: pieces.SurveyTask): Promise<pieces.Survey> =>
    (await import('../levels/pieces.ts')).surveyPiece(task),
  gatherPiece: async (task: pieces.GatherTask): Promise<Splats[]> =>
    (await import('../levels/pieces.ts')).gatherPiece(task),
  cutIntoCells: async (task: CellsTask): Promise<Cell> =>
    (await import('../../geometry/splats/cells.ts')).cutIntoCells(task),
  bakeUnwrap: async ({ mesh, side }: { mesh: TriangleMesh; side: number }): Promise<Atlas> =>
    withWebTeam(async (team) => {
      const unwrapped = await (await import('../atlas/unwrap.ts')).unwrap(mesh, side, team);
      // The writer loads while the maps are painted. If it cannot, its own task says so.
      import('../atlas/tasks.ts').catch(() => undefined);
      return unwrapped;
    }),
  bakeProbes: async (mesh: TriangleMesh): Promise<atlas.VertexProbes> =>
    (await import('../atlas/tasks.ts')).runProbesTask(mesh),
  bakePaint: async (task: atlas.PaintTask): Promise<Blob> => (await import('../atlas/tasks.ts')).runPaintTask(task),
  bakeWrite: async (task: atlas.WriteTask): Promise<Blob> => (await import('../atlas/tasks.ts')).runWriteTask(task),
  simplifyOpenRigged: async (asset: AssetFiles): Promise<Model | undefined> =>
    (await import('../simplify/tasks.ts')).runOpenRiggedTask(asset),
  simplifyPack: async (model: Model): Promise<Pieces> => (await import('../simplify/pieces.ts')).packPieces(model),
  simplifyWrite: async (task: simplify.WriteTask): Promise<Blob> =>
    (await import('../simplify/tasks.ts')).runWriteTask(task),
  panorama: ({ path, blob }: SourceFile): Promise<Panorama> =>
    naming(baseName(path), async () => (await import('../../formats/read-panorama.ts')).readPanorama(blob)),
  capture: async ({ files, name }: { files: readonly SourceFile[]; name: string }): Promise<Capture> =>
    (await import('../../formats/capture/read.ts')).readCapture(files, name),
  blocks: async (task: BlocksTask): Promise<Omit<SiteBlock, 'steps'>[]> =>
    (await import('../../geometry/captures/site.ts')).planBlocks(task),
  sample: (id: SampleId): Promise<SourceFile> => GENERATORS[id](),
  peaks: async (search: PeakSearch): Promise<Peak[]> => findPeaks(search),
  resolution: async (task: ResolutionTask): Promise<TrueResolution> => trueResolution(task),
  zip: async (files: readonly ZipInput[]): Promise<Blob> =>
    (await import('../../formats/zip/write-zip.ts')).writeZip(files),
  png: async (image: RasterImage): Promise<Blob> =>
    withWebTeam(async (team) => (await import('../../formats/png/write.ts')).writePng(image, team)),
  remeshSource: async (task: SourceTask): Promise<PreparedSource> =>
    (await import('../remesh/tasks.ts')).runSourceTask(task),
  seenSurface: async (task: SeenSurfaceTask): Promise<{ mesh: TriangleMesh; area: number }> =>
    (await import('../remesh/seen-surface.ts')).seenSurface(task),
  describeMesh: async (task: DescribeTask): Promise<ModelInfo> =>
    (await import('../remesh/tasks.ts')).runDescribeTask(task),
  healthBodies: async (model: Model): Promise<PlacedBodies> => (await import('../health/bodies.ts')).mergeBodies(model),
  healthHoles: async (oddEdges: Uint32Array): Promise<number> =>
    (await import('../health/holes.ts')).countHoles(oddEdges),
  deviationCsv: async (task: CsvTask, onProgress: ReportProgress): Promise<Blob> =>
    (await import('../compare/csv.ts')).writeDeviationCsv(task, onProgress),
  collision: async (task: CollisionTask, onProgress: ReportProgress): Promise<Blob | undefined> =>
    (await import('../collision/task.ts')).runCollisionTask(task, onProgress),
  measurePart: async (model: Model): Promise<PartMeasures> => (await import('../part-measures.ts')).measurePart(model),
  alignStarts: async (task: StartsTask): Promise<IcpStart> =>
    (await import('../compare/find-starts.ts')).findStarts(task),
  outsides: async (task: OutsidesTask): Promise<Facets> => (await import('../compare/outsides.ts')).findOutsides(task),
  divide: async (mesh: TriangleMesh): Promise<DividedMesh> =>
    (await import('../compare/divide.ts')).divideLongEdges(mesh),
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface TaskRequest {
  readonly name: TaskName;
  readonly input: unknown;
}

/** Cloning an error loses its class, so a FormatError travels as its fields. */
export type TaskReply =
  | { readonly kind: 'progress'; readonly share: number }
  | { readonly kind: 'done'; readonly result: unknown }
  | { readonly kind: 'refused'; readonly fileName: string; readonly reason: string }
  | { readonly kind: 'failed'; readonly message: string };
