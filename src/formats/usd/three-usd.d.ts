/** The parts of three.js's USD loader, which come without declarations, as far as this folder extends them. */

declare module 'three/examples/jsm/loaders/usd/USDAParser.js' {
  export class USDAParser {
    parseData(text: string): { specsByPath: import('./specs.ts').Specs };
    _preprocess(text: string): string;
    _extractPrimData(
      data: Record<string, unknown>,
      path: string,
      fields: import('./specs.ts').Fields,
      ...rest: unknown[]
    ): void;
  }
}

declare module 'three/examples/jsm/loaders/usd/USDCParser.js' {
  export interface ValueRep {
    readonly lo: number;
    readonly hi: number;
    readonly isCompressed: boolean;
  }
  export class USDCParser {
    buffer: ArrayBuffer;
    reader: { offset: number; readUint8(): number; readUint32(): number; readUint64(): number };
    version: { minor: number };
    tocOffset: number;
    sections: Record<string, { start: number; size: number }>;
    tokens: string[];
    strings: number[];
    paths: string[];
    parseData(buffer: ArrayBuffer): { specsByPath: import('./specs.ts').Specs };
    _readTOC(): void;
    _readValue(value: ValueRep): unknown;
    _readScalarValue(type: number): unknown;
    _readArrayValue(value: ValueRep): unknown;
    _buildPathsFromCompressed(paths: Int32Array, tokens: Int32Array, jumps: Int32Array): void;
  }
}

declare module 'three/examples/jsm/loaders/usd/USDComposer.js' {
  // oxlint-disable-next-line no-restricted-imports -- only the types of what it builds
  import type * as three from 'three';

  type Object3D = three.Object3D;
  type Texture = three.Texture;
  type Material = three.MeshPhysicalMaterial;
  type Values = import('./specs.ts').Values;
  export class USDComposer {
    specsByPath: import('./specs.ts').Specs;
    textureCache: Record<string, Texture>;
    skeletons: Record<string, { joints: string[]; rootBones: Object3D[]; skeleton: three.Skeleton } | undefined>;
    skinnedMeshes: { path: string; skeletonPath: string | undefined }[];
    compose(layer: { specsByPath: import('./specs.ts').Specs }): Object3D;
    applyTransform(object: Object3D, fields: object, values?: Values): void;
    _getAttributes(path: string): Values;
    _buildHierarchy(parent: Object3D, path: string): void;
    _buildMesh(path: string, spec: unknown): three.Mesh;
    _buildGeometry(path: string, values: Values): three.BufferGeometry;
    _bindSkeletons(): void;
    _buildAnimations(): unknown[];
    _getMaterialBindingTarget(path: string): string | null;
    _buildMaterial(path: string): Material;
    _buildMaterialForPath(path: string | null): Material;
    _applyPreviewSurface(material: Material, path: string): void;
    _getTextureFromConnection(path: string): Texture | null;
    _loadTexture(path: string, values: Values | null, transform: Values | null): Texture;
    _getWrapMode(mode: unknown): three.Wrapping;
  }
}
