import {Texture} from '@luma.gl/core';
import {type FrameTarget, type RendererState, ToneMapMode} from '../../../device/index.ts';
import {
  presentationWgsl,
  presentByDrawingWgsl,
  presentByStoringWgsl
} from '../../../wgsl/common/presentation.ts';
import {magnifyWgsl} from '../../../wgsl/post/bloom.ts';
import {
  bind,
  constantsWgsl,
  drawProgram,
  type Gpu,
  Layout,
  lazyKernel,
  merge,
  nativeTexture,
  type Passes,
  type Resources,
  type Source,
  Uniform
} from '../../gpu/index.ts';
import {Bloom, type BloomOptions} from '../post/bloom.ts';
import {filterSource} from '../post/source.ts';

const PRESENTATION = new Layout('Presentation', {
  background: 'vec3f',
  bloomIntensity: 'f32',
  sourcePerTarget: 'vec2f',
  exposure: 'f32',
  toneMapMode: 'u32',
  encodesSrgb: 'u32',
  /** Whether the `color` channel is encoded, which it also is where the hardware or a viewer would. */
  showsSrgb: 'u32',
  isDisplayP3: 'u32',
  premultiplies: 'u32',
  /** Whether alpha may be used to lay the picture over another. An opaque canvas ignores it. */
  isComposited: 'u32'
});

export const presentationBindings = {
  presentation: bind.uniform(PRESENTATION),
  radiance: bind.texture('f32'),
  glow: bind.texture('f32')
};

export const presentationSource: Source = [
  constantsWgsl('TONE_MAP', ToneMapMode),
  filterSource,
  magnifyWgsl,
  presentationWgsl
];

export type PresentationOptions = BloomOptions &
  Pick<RendererState, 'background' | 'toneMapMode' | 'outputColorSpace'>;

const STORED_FORMAT = 'rgba8unorm';

/** Exposes, blooms, tone maps and encodes radiance as a target's format asks. */
export class Presenter {
  readonly #gpu: Gpu;
  /** For `presentationBindings`: what the last frame was presented from. */
  resources!: Resources<typeof presentationBindings>;
  readonly #settings;
  readonly #bloom: Bloom;
  readonly #storeKernel;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#settings = new Uniform(gpu, PRESENTATION);
    this.#bloom = new Bloom(gpu);
    this.#storeKernel = lazyKernel(gpu, 'present by storing', {
      bindings: {...presentationBindings, picture: bind.storageTexture(STORED_FORMAT)},
      source: [presentationSource, presentByStoringWgsl]
    });
  }

  /** Makes the shaders that a target will need, so that they can be compiled ahead. */
  prepare({view}: FrameTarget, options?: PresentationOptions): void {
    if (options) this.#bloom.prepare(options);
    if (this.#canStore(view.texture)) this.#storeKernel();
    else this.#drawProgram(view.texture);
  }

  present(
    passes: Passes,
    radiance: Texture,
    target: FrameTarget,
    options: PresentationOptions
  ): void {
    const {view, canvas} = target;
    const {texture} = view;
    const size = [texture.width, texture.height].map(full =>
      Math.max(full >> (view.props.baseMipLevel ?? 0), 1)
    );
    const isFloat = texture.format.includes('float');
    // A float canvas takes encoded values as any other does, but beyond 0 to 1.
    const takesLinear = texture.format.endsWith('srgb') || (isFloat && !canvas);
    const encodesSrgb = (options.outputColorSpace ?? (takesLinear ? 'linear' : 'srgb')) === 'srgb';
    const premultiplies = canvas?.props.alphaMode === 'premultiplied';
    this.#settings.write({
      background: options.background,
      bloomIntensity: options.bloomIntensity,
      sourcePerTarget: [radiance.width / size[0], radiance.height / size[1]],
      exposure: options.exposure,
      toneMapMode: options.toneMapMode ?? (isFloat ? ToneMapMode.none : ToneMapMode.pbrNeutral),
      encodesSrgb: Number(encodesSrgb),
      showsSrgb: Number(encodesSrgb || takesLinear),
      isDisplayP3: Number(canvas?.props.colorSpace === 'display-p3'),
      premultiplies: Number(premultiplies),
      isComposited: Number(!canvas || premultiplies)
    });

    // Without bloom nothing reads the glow, but some texture must be bound.
    const glow = this.#bloom.spread(passes, radiance, options) ?? radiance;
    this.resources = {presentation: this.#settings.buffer, radiance, glow};
    const resources = merge(this.resources, {picture: view});
    if (this.#canStore(texture)) {
      passes.compute('present', pass => this.#storeKernel().dispatchPixels(pass, resources, size));
      return;
    }
    const attachment = {
      view: view.handle as GPUTextureView,
      loadOp: 'clear',
      storeOp: 'store'
    } as const;
    passes.render('present', attachment, pass =>
      this.#drawProgram(texture).draw(pass, resources, 3)
    );
  }

  destroy(): void {
    this.#settings.destroy();
    this.#bloom.destroy();
  }

  /** Compute is the faster way on GPUs with little raster hardware, and no slower elsewhere. */
  #canStore(texture: Texture): boolean {
    const {format, usage, depthOrArrayLayers} = nativeTexture(texture);
    return format === STORED_FORMAT && depthOrArrayLayers === 1 && (usage & Texture.STORAGE) !== 0;
  }

  #drawProgram(texture: Texture) {
    const {format, sampleCount} = nativeTexture(texture);
    return drawProgram(this.#gpu, `present to ${format} × ${sampleCount}`, {
      bindings: presentationBindings,
      source: [presentationSource, presentByDrawingWgsl],
      target: {format},
      samples: sampleCount
    });
  }
}
