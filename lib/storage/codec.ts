// Building blocks of a schema. A codec maps a value in the code to its form in a manifest, and back.
import type { ArrayType, NumberArray } from "../arrays.js";
import { damaged } from "./container.js";

export interface Codec<T> {
  /** Throws `MODEL_DAMAGED` for a value of the wrong type. `path` names it in the message. */
  read(stored: unknown, path: string): T;
  write(value: T): unknown;
}

/** A value that is stored as it is. */
export function leaf<T>(isValid: (stored: unknown) => boolean): Codec<T> {
  return {
    read(stored, path) {
      if (!isValid(stored)) throw damaged(`${path} is missing or malformed`);
      return stored as T;
    },
    write: (value) => value,
  };
}

export const number = leaf<number>(Number.isFinite);
export const count = leaf<number>((stored) => Number.isInteger(stored) && (stored as number) >= 0);
export const string = leaf<string>((stored) => typeof stored === "string");
export const boolean = leaf<boolean>((stored) => typeof stored === "boolean");
export const oneOf = <T>(choices: readonly T[]): Codec<T> => leaf((stored) => choices.includes(stored as T));
export const section = <T extends NumberArray>(type: ArrayType<T>): Codec<T> =>
  leaf((stored) => stored instanceof type);

export function optional<T>(codec: Codec<T>): Codec<T | undefined> {
  return {
    read: (stored, path) => (stored === undefined ? undefined : codec.read(stored, path)),
    write: (value) => (value === undefined ? undefined : codec.write(value)),
  };
}

export function list<T>(item: Codec<T>): Codec<readonly T[]> {
  const array = leaf<unknown[]>(Array.isArray);
  return {
    read: (stored, path) => array.read(stored, path).map((value) => item.read(value, path)),
    write: (values) => values.map((value) => item.write(value)),
  };
}

/** For each field of `T`, its key in the file and its codec. Any other key is neither read nor written. */
export function struct<T>(
  fields: { [Field in keyof T & string]-?: [key: string, codec: Codec<T[Field]>] },
): Codec<T> {
  const entries = Object.entries<[string, Codec<unknown>]>(fields);
  return {
    read: (stored, path) =>
      Object.fromEntries(
        entries
          .map(([field, [key, codec]]) => [field, codec.read(Object(stored)[key], `${path}.${key}`)])
          .filter(([, value]) => value !== undefined),
      ),
    write: (value) =>
      Object.fromEntries(entries.map(([field, [key, codec]]) => [key, codec.write(value[field as keyof T])])),
  };
}
