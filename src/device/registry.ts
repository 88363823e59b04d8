import type {Subtype} from '../objects/object.ts';
import {type RendererState, rendererSubtype} from '../objects/renderer.ts';
import {suggestName} from '../objects/suggestions.ts';
import type {RendererOptions, Runtime, RuntimeFactory} from './runtime.ts';

interface Registration {
  factory: RuntimeFactory;
  definition: Subtype<RendererState>;
}

const REQUIRED_METHODS = ['render', 'destroyFrame', 'destroy'] as const;
const UNREGISTERED = rendererSubtype('A renderer whose runtime is not registered yet.');

/** Renderer subtypes, and the one runtime that each factory has made. */
export class RuntimeRegistry {
  readonly #instantiate: (factory: RuntimeFactory) => Runtime;
  readonly #registrations = new Map<string, Registration>();
  readonly #runtimes = new Map<RuntimeFactory, Runtime>();

  constructor(instantiate: (factory: RuntimeFactory) => Runtime) {
    this.#instantiate = instantiate;
  }

  get definitions(): Record<string, Subtype<RendererState>> {
    const entries = [...this.#registrations].map(([name, {definition}]) => [name, definition]);
    return Object.fromEntries(entries);
  }

  get runtimes(): Iterable<Runtime> {
    return this.#runtimes.values();
  }

  register(subtype: string, factory: RuntimeFactory, options: RendererOptions): void {
    if (typeof factory !== 'function') {
      throw new Error(`Renderer "${subtype}" needs a function that makes its runtime.`);
    }
    const replaced = this.#registrations.get(subtype)?.factory;
    const definition = rendererSubtype(options.description ?? '', options.parameters);
    this.#registrations.set(subtype, {factory, definition});
    if (!replaced || [...this.#registrations.values()].some(other => other.factory === replaced))
      return;
    this.#runtimes.get(replaced)?.destroy();
    this.#runtimes.delete(replaced);
  }

  definitionOf(subtype: string): Subtype<RendererState> {
    return this.#registrations.get(subtype)?.definition ?? UNREGISTERED;
  }

  runtimeOf(subtype: string): Runtime {
    const factory = this.#registrations.get(subtype)?.factory;
    if (!factory) throw unknownSubtypeError('renderer', subtype, [...this.#registrations.keys()]);
    return this.#runtimes.get(factory) ?? this.#create(subtype, factory);
  }

  /** The registrations stay, so a runtime that is needed again is made again. */
  destroy(): void {
    for (const runtime of this.#runtimes.values()) runtime.destroy();
    this.#runtimes.clear();
  }

  #create(subtype: string, factory: RuntimeFactory): Runtime {
    const runtime = this.#instantiate(factory);
    const missing = REQUIRED_METHODS.filter(name => typeof runtime?.[name] !== 'function');
    if (missing.length > 0) {
      throw new Error(
        `The runtime of renderer "${subtype}" must have the methods ${missing.join(', ')}.`
      );
    }
    this.#runtimes.set(factory, runtime);
    return runtime;
  }
}

export function unknownSubtypeError(type: string, subtype: string, known: string[]): Error {
  const suggestion = suggestName(String(subtype), known);
  const remedy = suggestion ? `"${suggestion}"` : `one of ${known.join(', ')}`;
  return new Error(`Unknown ${type} subtype "${subtype}"; use ${remedy}.`);
}
