import { anywhere, toReferences, type FileFormat } from '../file-format.ts';

export const USDZ_FORMAT = {
  label: 'USDZ',
  extensions: /^usdz$/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readUsdz,
  sharedAs: 'drawn',
} as const satisfies FileFormat;

export const USD_FORMAT = {
  label: 'USD',
  extensions: /^usd[ac]?$/,
  signature: /^(PXR-USDC|#usda )/,
  isExchange: true,
  read: async () => (await import('./read.ts')).readUsd,
  async references({ blob }) {
    const { layerPaths, picturePaths } = await (await import('./layer.ts')).readLayer(blob);
    return { needed: [...toReferences(layerPaths), ...anywhere(picturePaths)] };
  },
  sharedAs: 'drawn',
} as const satisfies FileFormat;
