// The numbers that one path draws. They depend only on its pixel and its index there, so any tiling gives the same
// picture. Pairs come from a shuffled, Owen-scrambled Sobol sequence (Burley 2020).

const PI = 3.14159265359;

var<private> pixelSeed: u32;
// With its bits reversed.
var<private> sampleOfPixel: u32;
var<private> pairsDrawn: u32;
var<private> plainState: u32;

fn scrambled(value: u32) -> u32 {
  var bits = (value ^ (value >> 16u)) * 0x7feb352du;
  bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
  return bits ^ (bits >> 16u);
}

// Each bit comes to depend on the seed and on the bits below it (Laine and Karras 2011).
fn nestedPermutation(value: u32, seed: u32) -> u32 {
  var bits = value + seed;
  bits ^= bits * 0x6c50b47cu;
  bits ^= bits * 0xb82f1e52u;
  bits ^= bits * 0xc7afe638u;
  return bits ^ (bits * 0x8d22f6e6u);
}

fn unitFromBits(bits: u32) -> f32 {
  return f32(bits >> 8u) / 16777216.0;
}

fn startRandom(pixel: vec2u, index: u32) {
  pixelSeed = scrambled(pixel.x + scrambled(pixel.y + 1u));
  sampleOfPixel = reverseBits(index);
  pairsDrawn = 0u;
  plainState = scrambled(pixelSeed ^ scrambled(index));
}

// Lines up the samples of a pixel again, however many pairs each has drawn.
fn startBounce(depth: u32) {
  pairsDrawn = 256u * (depth + 1u);
}

// Evenly spread over the samples of a pixel.
fn randomPair() -> vec2f {
  pairsDrawn++;
  let seed = scrambled(pixelSeed + 0x9e3779b9u * pairsDrawn);
  let first = reverseBits(nestedPermutation(sampleOfPixel, seed));
  // Sobol's second dimension is Pascal's triangle modulo 2.
  var second = first ^ (first >> 16u);
  second ^= (second & 0xff00ff00u) >> 8u;
  second ^= (second & 0xf0f0f0f0u) >> 4u;
  second ^= (second & 0xccccccccu) >> 2u;
  second ^= (second & 0xaaaaaaaau) >> 1u;
  return vec2f(
    unitFromBits(reverseBits(nestedPermutation(first, seed * 0x2c1b3c6du + 1u))),
    unitFromBits(reverseBits(nestedPermutation(second, (seed ^ (seed >> 15u)) * 0x297a2d39u))),
  );
}

fn randomBits() -> u32 {
  plainState += 0x9e3779b9u;
  return scrambled(plainState);
}

fn randomUnit() -> f32 {
  return unitFromBits(randomBits());
}

fn onCircle(share: f32) -> vec2f {
  let angle = 2.0 * PI * (share - 0.5);
  return vec2f(cos(angle), sin(angle));
}

fn onSphere(pair: vec2f) -> vec3f {
  let z = 1.0 - 2.0 * pair.y;
  return vec3f(sqrt(max(0.0, 1.0 - z * z)) * onCircle(pair.x), z);
}

// An orthonormal basis whose third axis is the normal (Duff et al. 2017).
fn basisAround(normal: vec3f) -> mat3x3f {
  let side = select(-1.0, 1.0, normal.z >= 0.0);
  let a = -1.0 / (side + normal.z);
  let b = normal.x * normal.y * a;
  return mat3x3f(
    vec3f(1.0 + side * normal.x * normal.x * a, side * b, -side * normal.x),
    vec3f(b, side + normal.y * normal.y * a, -normal.y),
    normal,
  );
}

// As dense as the cosine to the normal.
fn aroundNormal(normal: vec3f, pair: vec2f) -> vec3f {
  return basisAround(normal) * vec3f(sqrt(pair.y) * onCircle(pair.x), sqrt(1.0 - pair.y));
}
