/** Makes a value for its first user and frees it after its last. */
export class SharedCache<Key, Value> {
  readonly #create: (key: Key) => Value;
  readonly #free: (value: Value) => void;
  readonly #entries = new Map<Key, {value: Value; users: number}>();

  constructor(create: (key: Key) => Value, free: (value: Value) => void) {
    this.#create = create;
    this.#free = free;
  }

  acquire(key: Key): Value {
    const entry = this.#entries.get(key) ?? {value: this.#create(key), users: 0};
    this.#entries.set(key, entry);
    entry.users++;
    return entry.value;
  }

  release(key: Key): void {
    const entry = this.#entries.get(key);
    if (!entry || --entry.users > 0) return;
    this.#entries.delete(key);
    this.#free(entry.value);
  }
}
