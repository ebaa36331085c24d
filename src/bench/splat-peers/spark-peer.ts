import { SparkRenderer, SplatMesh } from '@sparkjsdev/spark';
import { Matrix4, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { FAR, glCamera, type OpenPeer } from './peer.ts';

/** The trainers' rasteriser: depth order, three standard deviations, and a blur that leaves opacity alone. */
const AS_TRAINED = { sortRadial: false, maxStdDev: 3, preBlurAmount: 0.3, blurAmount: 0, maxPixelRadius: 4096 };

/** Spark, on WebGL 2. Each frame waits for its own sort; left to itself, Spark draws in an earlier frame's order. */
export const open: OpenPeer = async (canvas, bundles) => {
  const renderer = new WebGLRenderer({ canvas, antialias: false });
  const spark = new SparkRenderer({
    renderer,
    ...AS_TRAINED,
    autoUpdate: false,
    enableLod: false,
    accumExtSplats: true,
  });
  const load = async (bundle: Blob): Promise<SplatMesh> =>
    new SplatMesh({ fileBytes: await bundle.arrayBuffer(), fileName: 'splats.sog', extSplats: true }).initialized;
  const meshes = await Promise.all(bundles.map(load));
  const scene = new Scene().add(spark, ...meshes);
  const eye = new PerspectiveCamera();

  const draw = async (camera: Camera): Promise<void> => {
    const { matrix, fieldOfViewDegrees } = glCamera(camera);
    if (canvas.width !== camera.width) renderer.setSize(camera.width, camera.height, false);
    Object.assign(eye, { fov: fieldOfViewDegrees, aspect: camera.width / camera.height, near: camera.near, far: FAR });
    new Matrix4().fromArray(matrix).decompose(eye.position, eye.quaternion, eye.scale);
    eye.updateProjectionMatrix();
    eye.updateMatrixWorld();
    await spark.update({ scene, camera: eye });
    renderer.render(scene, eye);
  };
  const gl = renderer.getContext();
  return {
    draw,
    settleAt: draw,
    // Only reading a pixel makes Chrome wait for WebGL.
    finished: () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)),
    dispose() {
      for (const part of [...meshes, spark, renderer]) part.dispose();
      renderer.forceContextLoss();
    },
  };
};
