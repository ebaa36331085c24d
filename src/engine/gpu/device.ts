import { UnsupportedError } from './errors.ts';

export interface DeviceOptions {
  /** Stay at WebGPU's default limits and without subgroups, as the least capable GPU would. */
  readonly portable?: boolean;
}

const RAISED_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxTextureDimension2D',
] as const;

/** Requests a new adapter and a device on it, or throws an `UnsupportedError` that names the cause. */
export async function requestDevice({ portable = false }: DeviceOptions = {}): Promise<GPUDevice> {
  if (!isSecureContext) {
    throw new UnsupportedError(
      'insecure-address',
      `Browsers offer WebGPU only over HTTPS or on localhost, and ${location.origin} is neither.`,
    );
  }
  if (!navigator.gpu) throw new UnsupportedError('no-webgpu', 'This browser has no WebGPU.');
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter)
    throw new UnsupportedError('no-adapter', 'The browser has WebGPU but found no graphics card it may use.');

  const wanted: GPUFeatureName[] = portable ? ['timestamp-query'] : ['timestamp-query', 'subgroups'];
  try {
    return await adapter.requestDevice({
      label: 'Tessera',
      requiredFeatures: wanted.filter((feature) => adapter.features.has(feature)),
      requiredLimits: portable ? {} : Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]])),
    });
  } catch (error) {
    throw new UnsupportedError('no-device', `The graphics driver refused a WebGPU device: ${String(error)}`);
  }
}

export interface AdapterSummary {
  /** Such as "nvidia hopper". Chrome tells the card's own name only to developers. */
  readonly name: string;
  readonly software: boolean;
  /** The smallest subgroup that a kernel may run with, or 0 without subgroups. */
  readonly subgroupSize: number;
}

export function summarizeAdapter(device: GPUDevice): AdapterSummary {
  const { vendor, architecture, description, isFallbackAdapter, subgroupMinSize } = device.adapterInfo;
  return {
    name: description || `${vendor} ${architecture}`.trim() || 'unknown GPU',
    software: isFallbackAdapter || /swiftshader|llvmpipe/i.test(`${architecture} ${description}`),
    subgroupSize: device.features.has('subgroups') ? (subgroupMinSize ?? 4) : 0,
  };
}
