import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];

/** Chrome or Chromium: `CHROME_PATH`, or the first on the PATH. */
export function findChrome(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROME_PATH ?? candidates.find((path) => existsSync(path));
}

/** Headless Chrome reaches a real GPU on Linux only through Vulkan. */
export const HARDWARE_FLAGS: readonly string[] = [
  '--enable-unsafe-webgpu',
  '--ignore-gpu-blocklist',
  '--enable-gpu',
  '--enable-webgpu-developer-features',
  '--enable-features=Vulkan',
  '--use-angle=vulkan',
  '--disable-vulkan-surface',
];

/** SwiftShader. With the first flag alone, a page that draws to a canvas loses its device. */
export const SOFTWARE_FLAGS: readonly string[] = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

/** Tests run on the software GPU, which every machine has, unless `TESSERA_GPU` is `hardware`. */
export function testLaunchOptions(): { executablePath: string | undefined; args: string[] } {
  const flags = process.env.TESSERA_GPU === 'hardware' ? HARDWARE_FLAGS : SOFTWARE_FLAGS;
  return { executablePath: findChrome(), args: [...flags] };
}
