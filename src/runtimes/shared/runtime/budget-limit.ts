/** Holds a renderer's budgets, the parameters that end in `BudgetBytes`, to what the GPU can spare. */
export class BudgetLimit {
  readonly #limitBytes: number;
  /** Stages tell a change of options by their identity. */
  readonly #limited = new WeakMap<object, object>();

  constructor(limitBytes: number) {
    this.#limitBytes = limitBytes;
  }

  limit<Options extends object>(options: Options): Options {
    if (this.#limitBytes === Infinity) return options;
    const limited = this.#limited.get(options) ?? {
      ...options,
      ...Object.fromEntries(this.#excessiveIn(options).map(name => [name, this.#limitBytes]))
    };
    this.#limited.set(options, limited);
    return limited as Options;
  }

  /** Whether a remedy names a budget that it would be no use to raise. */
  overrules(options: object, remedy: string): boolean {
    return this.#excessiveIn(options).some(name => remedy.includes(`"${name}"`));
  }

  #excessiveIn(options: object): string[] {
    return Object.entries(options)
      .filter(([name, value]) => name.endsWith('BudgetBytes') && value > this.#limitBytes)
      .map(([name]) => name);
  }
}
