import { KernelCompileError } from './errors.ts';
import { reflect, type KernelBinding } from './reflection.ts';
import { linkShader, type ShaderVariant } from './shader-source.ts';
import { hashSource } from './source-hash.ts';
import type { Layout } from './struct-layout.ts';

/** A file of `shaders/`, or with `code`, WGSL that a generator wrote. */
export interface ShaderRequest extends ShaderVariant {
  readonly code?: string;
}

export interface ComputeRequest extends ShaderRequest {
  /** By default "main". */
  readonly entry?: string;
}

export interface RenderRequest
  extends ShaderRequest, Pick<GPURenderPipelineDescriptor, 'primitive' | 'depthStencil' | 'multisample'> {
  readonly vertex: Omit<GPUVertexState, 'module'> & { readonly entryPoint: string };
  readonly fragment?: Omit<GPUFragmentState, 'module'> & { readonly entryPoint: string };
}

export interface Kernel<Pipeline = GPUComputePipeline> {
  /** Name, variant, adapter and a hash of the source. */
  readonly key: string;
  readonly id: number;
  readonly name: string;
  readonly code: string;
  readonly pipeline: Pipeline;
  /** By group index. */
  readonly groups: readonly { readonly layout: GPUBindGroupLayout; readonly bindings: readonly KernelBinding[] }[];
  /** The layout of a struct that the shader declares or imports. */
  struct(name: string): Layout;
}

export type RenderKernel = Kernel<GPURenderPipeline>;

/** Fetches the linker ahead of its use. The empty page needs it no more than a scene of splats does. */
export async function loadLinker(): Promise<void> {
  await import('./linker.ts');
}

/** Specialises and compiles shaders off the main thread, once for each variant. */
export class KernelCache {
  readonly #device: GPUDevice;
  readonly #adapterName: string;
  readonly #kernels = new Map<string, Promise<Kernel<unknown>>>();
  /** Those of `shaders/` that kernels are waiting for, so that a file's entry points share one link and one parse. */
  readonly #linking = new Map<string, Promise<{ code: string; module: GPUShaderModule }>>();
  #nextId = 1;

  constructor(device: GPUDevice, adapterName: string) {
    this.#device = device;
    this.#adapterName = adapterName;
  }

  compute(request: ComputeRequest): Promise<Kernel> {
    const entryPoint = request.entry ?? 'main';
    return this.#cached(request, [entryPoint], (module, label) =>
      this.#device.createComputePipelineAsync({ label, layout: 'auto', compute: { module, entryPoint } }),
    );
  }

  render(request: RenderRequest): Promise<RenderKernel> {
    const { vertex, fragment, primitive, depthStencil, multisample } = request;
    return this.#cached(request, [vertex.entryPoint, fragment?.entryPoint ?? ''], (module, label) =>
      this.#device.createRenderPipelineAsync({
        label,
        layout: 'auto',
        vertex: { ...vertex, module },
        fragment: fragment && { ...fragment, module },
        primitive,
        depthStencil,
        multisample,
      }),
    );
  }

  #cached<Pipeline extends GPUComputePipeline | GPURenderPipeline>(
    request: ShaderRequest,
    entries: readonly string[],
    createPipeline: (module: GPUShaderModule, label: string) => Promise<Pipeline>,
  ): Promise<Kernel<Pipeline>> {
    // The files of `shaders/` cannot change under a running page, so only generated code needs its hash here.
    const variant = JSON.stringify({ ...request, code: request.code && hashSource(request.code) });
    let kernel = this.#kernels.get(variant) as Promise<Kernel<Pipeline>> | undefined;
    if (!kernel) {
      kernel = this.#compile(request, variant, entries, createPipeline);
      this.#kernels.set(variant, kernel);
      kernel.catch(() => this.#kernels.delete(variant));
    }
    return kernel;
  }

  #sharedModule(request: ShaderRequest): Promise<{ code: string; module: GPUShaderModule }> {
    if (request.code !== undefined) return this.#createModule(request);
    const key = JSON.stringify([request.name, request.conditions, request.constants]);
    const module = this.#linking.get(key) ?? this.#createModule(request).finally(() => this.#linking.delete(key));
    this.#linking.set(key, module);
    return module;
  }

  async #createModule(request: ShaderRequest): Promise<{ code: string; module: GPUShaderModule }> {
    const { name } = request;
    const code = request.code ?? (await linkShader(request));
    this.#device.pushErrorScope('validation');
    const module = this.#device.createShaderModule({ label: name, code });
    const moduleError = await this.#device.popErrorScope();
    if (moduleError) throw new KernelCompileError(`${name} does not compile: ${moduleError.message}`);
    return { code, module };
  }

  async #compile<Pipeline extends GPUComputePipeline | GPURenderPipeline>(
    request: ShaderRequest,
    variant: string,
    entries: readonly string[],
    createPipeline: (module: GPUShaderModule, label: string) => Promise<Pipeline>,
  ): Promise<Kernel<Pipeline>> {
    const { name } = request;
    const { code, module } = await this.#sharedModule(request);
    const pipeline = await createPipeline(module, `${name}:${entries[0]}`).catch((error: unknown) => {
      throw new KernelCompileError(`${name} does not compile: ${String(error)}`, { cause: error });
    });
    const reflection = reflect(code, entries);
    return {
      key: `${variant} ${this.#adapterName} ${hashSource(code)}`,
      id: this.#nextId++,
      name,
      code,
      pipeline,
      groups: reflection.groups.map((bindings, group) => ({
        layout: pipeline.getBindGroupLayout(group),
        bindings,
      })),
      struct(structName) {
        const struct = reflection.struct(structName);
        if (!struct) throw new TypeError(`${name} declares no struct ${structName}`);
        return struct;
      },
    };
  }
}
