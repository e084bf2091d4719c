export type NumberArray = Int8Array | Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

export interface ArrayType<T extends NumberArray> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): T;
}

function typeOf<T extends NumberArray>(array: T): ArrayType<T> {
  return array.constructor as ArrayType<T>;
}

/** A zeroed array that threads can share and that the addon can hold, since it cannot be detached. */
export function sharedArray<T extends NumberArray>(type: ArrayType<T>, length: number): T {
  return new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
}

export function sharedCopy<T extends NumberArray>(array: T, length: number = array.length): T {
  const copy = sharedArray(typeOf(array), length);
  copy.set(length < array.length ? array.subarray(0, length) : array);
  return copy;
}

/** The array itself if it holds `length` items, else a copy with room to spare. */
export function withRoom<T extends NumberArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const larger = new (typeOf(array))(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}

export function roundUp(size: number, unit: number): number {
  return Math.ceil(size / unit) * unit;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function sumOf<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0);
}

export function listOf<T>(items: T | readonly T[] | undefined): readonly T[] {
  return items === undefined ? [] : Array.isArray(items) ? items : [items as T];
}

/** Adds an item to the list under a key, which it starts if there is none. */
export function appendTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The same memory, with Buffer's methods. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
