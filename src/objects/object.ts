import {
  describe,
  isList,
  ParameterFault,
  type ParameterTable,
  text,
  type Values
} from './parameter.ts';
import type {Severity, Status} from './status.ts';
import {unknownParameterMessage} from './suggestions.ts';
import {indexOfTable, readRow} from './table-index.ts';

export type ObjectType =
  | 'array'
  | 'geometry'
  | 'material'
  | 'sampler'
  | 'surface'
  | 'group'
  | 'instance'
  | 'world'
  | 'light'
  | 'camera'
  | 'renderer'
  | 'frame';

/** What objects need from the device that made them. */
export interface ObjectOwner {
  report(status: Status): void;
  /** Called after each commit of an object that others may already refer to. */
  noteCommit(object: ANARIObject): void;
}

export interface Finalization<State> {
  /** The state of the last good commit, whose unchanged parts may be kept. */
  previous: State | undefined;
  report(severity: Severity, message: string): void;
  /** Commits the same parameters again, as when something that they name has arrived. */
  refresh(): void;
}

/** One subtype of object: its parameters, and how a commit turns them into what runtimes read. */
export interface Subtype<State, Table extends ParameterTable = ParameterTable> {
  description: string;
  parameters: Table;
  /** Whether names outside the table pass without a warning. */
  open?: boolean;
  /**
   * Whether `finalize` only reads `values` by name, and neither keeps nor spreads them. They then
   * inherit their defaults, since copying those would be a third of a small commit.
   */
  readsByName?: boolean;
  /** Checks parameters against each other. Throws a `ParameterFault` where they disagree. */
  finalize(values: Values<Table>, finalization: Finalization<State>): State;
}

const name = text({description: 'A label for messages.'});

export function defineSubtype<State, Table extends ParameterTable>(subtype: Subtype<State, Table>) {
  return {...subtype, parameters: {name, ...subtype.parameters}};
}

let nextSerial = 1;
const weakSelves = new WeakMap<ANARIObject, WeakRef<ANARIObject>>();
const dependentsOfArrays = new WeakMap<ANARIObject, Set<WeakRef<ANARIObject>>>();

/**
 * A retained object. Changes to its parameters are staged, and take effect together at
 * `commitParameters()`.
 *
 * @example
 * material.setParameter('color', [1, 0, 0]).commitParameters();
 */
export class ANARIObject<Inputs extends object = object, State = unknown> {
  /** Makes its functions only for the few commits that want them. */
  static readonly #Finalization = class<State> implements Finalization<State> {
    readonly #object: ANARIObject<object, State>;

    constructor(object: ANARIObject<object, State>) {
      this.#object = object;
    }

    get previous() {
      return this.#object.#state;
    }

    get report() {
      return this.#object.#report.bind(this.#object);
    }

    get refresh() {
      return this.#object.#refresh.bind(this.#object);
    }
  };

  // Defining fields on so many subclasses would be half of what an instance costs to make.
  declare readonly device: ObjectOwner;
  declare readonly type: ObjectType;
  declare readonly subtype: string;
  readonly #serial = nextSerial++;
  #definition: Subtype<State>;
  #committed!: Record<string, unknown>;
  /** Of the committed vectors and lists of objects, which the application may go on to reuse. */
  #copies: Record<string, unknown[]> | undefined;
  #state!: State;
  #version = 0;
  #lastUse: object | undefined;
  /** Last, so that `setParameter` fetches both ends of an object that is not in the cache at once. */
  #staged: Record<string, unknown> = {};

  /** For the device: an instance's latest entry in a committed world, which a table would be slow to find. */
  static lastUseOf(object: ANARIObject): object | undefined {
    return object.#lastUse;
  }

  static setLastUse(object: ANARIObject, use: object | undefined): void {
    object.#lastUse = use;
  }

  constructor(
    device: ObjectOwner,
    type: ObjectType,
    subtype: string,
    definition: Subtype<State>,
    parameters: Inputs = {} as Inputs
  ) {
    this.device = device;
    this.type = type;
    this.subtype = subtype;
    this.#definition = definition;
    this.setParameters(parameters);
    this.#commit(this.#staged);
  }

  /** Unique among all objects. */
  get id(): string {
    return `${this.type}-${this.#serial}`;
  }

  /** The number of commits so far, the constructor's included. */
  get version(): number {
    return this.#version;
  }

  /** The last good commit, validated and with defaults: what runtimes read. Never mutated. */
  get state(): State {
    return this.#state;
  }

  setParameter<Name extends keyof Inputs & string>(name: Name, value: Inputs[Name]): this {
    if (value === undefined || value === null) return this.unsetParameter(name);
    if (this.#staged[name] !== value) this.#editable()[name] = value;
    return this;
  }

  setParameters(parameters: Inputs): this {
    if (typeof parameters !== 'object' || isList(parameters) || parameters instanceof ANARIObject) {
      throw new Error(
        `${this}: parameters must be an object of names and values, not ${describe(parameters)}.`
      );
    }
    for (const name in parameters as Inputs) this.setParameter(name, (parameters as Inputs)[name]);
    return this;
  }

  /** Returns a parameter to its default at the next commit. */
  unsetParameter(name: keyof Inputs & string): this {
    delete this.#editable()[name];
    return this;
  }

  /** Applies the staged parameters. A bad value throws, and the last good commit stays in force. */
  commitParameters(): this {
    this.#commit(this.#staged);
    return this;
  }

  /** A committed parameter as it was passed, or undefined where it is unset. */
  getParameter<Name extends keyof Inputs & string>(name: Name): Inputs[Name] | undefined {
    return this.#committed[name] as Inputs[Name] | undefined;
  }

  getParameters(): Inputs {
    return {...this.#committed} as Inputs;
  }

  /** `getParameters`, but with vectors and lists of objects as they were when they were committed. */
  copyParameters(): Inputs {
    return {...this.#committed, ...this.#copies} as Inputs;
  }

  toString(): string {
    const {name} = this.#staged;
    const label = typeof name === 'string' ? `"${name}"` : `#${this.#serial}`;
    return `${this.subtype === 'default' ? '' : `${this.subtype} `}${this.type} ${label}`;
  }

  /** Reads the committed parameters again under another table. */
  protected redefine(definition: Subtype<State>): void {
    if (definition !== this.#definition) this.#commit(this.#committed, definition);
  }

  /** Names this object and the parameter in a `ParameterFault`. Other errors stay as they are. */
  protected explain(error: unknown): unknown {
    if (!(error instanceof ParameterFault)) return error;
    return new Error(`${this}: parameter "${error.parameter}" ${error.message}.`);
  }

  #editable(): Record<string, unknown> {
    if (this.#staged === this.#committed) this.#staged = {...this.#committed};
    return this.#staged;
  }

  #commit(inputs: Record<string, unknown>, definition = this.#definition): void {
    this.#state = this.#finalize(inputs, definition);
    this.#definition = definition;
    this.#committed = inputs;
    if (this.#version++ === 0) return;
    this.device.noteCommit(this);
    if (this.type === 'array') this.#refreshDependents();
  }

  #finalize(inputs: Record<string, unknown>, definition: Subtype<State>): State {
    const {parameters, open, readsByName} = definition;
    let copies: Record<string, unknown[]> | undefined;
    try {
      const {rows, required, defaults} = indexOfTable(parameters, this.device);
      const values = readsByName ? Object.create(defaults) : {...defaults};
      for (const name in inputs) {
        const input = inputs[name];
        const row = rows.get(name);
        if (row?.name !== name && !open)
          this.#report('warning', unknownParameterMessage(name, parameters));
        if (input instanceof ANARIObject && input.type === 'array') this.#follow(input);
        if (!row || (row.name !== name && row.name in inputs)) continue;
        const value = readRow(row, input, this.device);
        values[row.name] = value;
        if (!Array.isArray(value) || !isList(input)) continue;
        copies ??= {};
        copies[name] = Array.from(input);
      }
      for (const name of required) {
        if (values[name] === undefined) throw new ParameterFault('is required', name);
      }
      const state = definition.finalize(values, new ANARIObject.#Finalization(this));
      this.#copies = copies;
      return state;
    } catch (error) {
      throw this.explain(error);
    }
  }

  #refresh(): void {
    this.#commit(this.#committed);
  }

  #report(severity: Severity, message: string): void {
    this.device.report({severity, message: `${this}: ${message}`, object: this});
  }

  /** Objects copy array contents, so they must commit again whenever one of their arrays does. */
  #follow(array: ANARIObject): void {
    const weakSelf = weakSelves.get(this) ?? new WeakRef(this);
    weakSelves.set(this, weakSelf);
    dependentsOfArrays.set(array, (dependentsOfArrays.get(array) ?? new Set()).add(weakSelf));
  }

  #refreshDependents(): void {
    const dependents = dependentsOfArrays.get(this) ?? new Set();
    const errors: unknown[] = [];
    for (const weakDependent of dependents) {
      const dependent = weakDependent.deref();
      if (!dependent || !Object.values(dependent.#committed).includes(this)) {
        dependents.delete(weakDependent);
        continue;
      }
      try {
        dependent.#refresh();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}
