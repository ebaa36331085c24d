import { findChrome } from './find-chrome.js';

/** Headless Chrome reaches a real GPU on Linux only through Vulkan. Metal and Direct3D need no asking. */
const VULKAN_FLAGS = ['--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface'];

export const HARDWARE_FLAGS: readonly string[] = [
  '--enable-unsafe-webgpu',
  '--ignore-gpu-blocklist',
  '--enable-gpu',
  // Gives the card's name, and timestamps that are not rounded.
  '--enable-webgpu-developer-features',
  ...(process.platform === 'linux' ? VULKAN_FLAGS : []),
  // Windows otherwise hands a laptop's browser its integrated GPU.
  ...(process.platform === 'win32' ? ['--force_high_performance_gpu'] : []),
];

/** SwiftShader. With the first flag alone, a page that draws to a canvas loses its device. */
export const SOFTWARE_FLAGS: readonly string[] = [
  '--enable-unsafe-webgpu',
  ...(process.platform === 'linux' ? ['--enable-features=Vulkan', '--use-vulkan=swiftshader'] : []),
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  // Debian turns this on, and the panels are then painted through the software GPU too.
  '--disable-gpu-rasterization',
  // SwiftShader compiles a store for each word that this extension clears. Dawn's own loop compiles five times as fast.
  '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
  // One honest frame of a large scene can outlast the watchdog's patience.
  '--disable-gpu-watchdog',
];

/** Tests run on the software GPU, which every machine has, unless `TESSERA_GPU` is `hardware`. */
export function testLaunchOptions(): { executablePath: string | undefined; args: string[] } {
  const flags = process.env.TESSERA_GPU === 'hardware' ? HARDWARE_FLAGS : SOFTWARE_FLAGS;
  return { executablePath: findChrome(), args: [...flags] };
}
