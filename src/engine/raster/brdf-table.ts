export const BRDF_TABLE_SIDE = 32;
const SAMPLES = 256;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

let table: Float32Array | undefined;

/**
 * The second factor of the split sum. Under even light a GGX surface reflects F0 * scale + bias; this holds the two,
 * by the view's cosine across and by roughness down.
 */
export function brdfTable(): Float32Array {
  if (table) return table;
  table = new Float32Array(2 * BRDF_TABLE_SIDE ** 2);
  for (let row = 0; row < BRDF_TABLE_SIDE; row++) {
    const alpha2 = ((row + 0.5) / BRDF_TABLE_SIDE) ** 4;
    for (let i = 0; i < SAMPLES; i++) {
      // Half vectors on a spiral, as dense as GGX makes them. The view lies in the xz plane, so y is never needed.
      const share = (i + 0.5) / SAMPLES;
      const halfZ = Math.sqrt((1 - share) / (1 - share + alpha2 * share));
      const halfX = Math.sqrt(1 - halfZ * halfZ) * Math.cos(GOLDEN_ANGLE * i);
      for (let column = 0; column < BRDF_TABLE_SIDE; column++) {
        const viewZ = (column + 0.5) / BRDF_TABLE_SIDE;
        const viewDotHalf = Math.sqrt(1 - viewZ * viewZ) * halfX + viewZ * halfZ;
        const lightZ = 2 * viewDotHalf * halfZ - viewZ;
        if (lightZ <= 0) continue;
        const weight = (4 * smithVisibility(viewZ, lightZ, alpha2) * lightZ * viewDotHalf) / (halfZ * SAMPLES);
        const fresnel = (1 - viewDotHalf) ** 5;
        const texel = 2 * (row * BRDF_TABLE_SIDE + column);
        table[texel] += weight * (1 - fresnel);
        table[texel + 1] += weight * fresnel;
      }
    }
  }
  return table;
}

/** Height-correlated, as in the glTF specification. */
function smithVisibility(viewZ: number, lightZ: number, alpha2: number): number {
  const masking = lightZ * Math.sqrt(viewZ * viewZ * (1 - alpha2) + alpha2);
  const shadowing = viewZ * Math.sqrt(lightZ * lightZ * (1 - alpha2) + alpha2);
  return 0.5 / (masking + shadowing);
}
