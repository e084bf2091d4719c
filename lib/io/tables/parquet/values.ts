import { isUtf8 } from "node:buffer";
import type { SchemaElement, SchemaTree } from "hyparquet";
import { asBuffer } from "../../../arrays.js";
import { formatDate } from "../dates.js";

/** Gives one of hyparquet's values as JSON would hold it. */
export type Converter = (value: unknown) => unknown;

const UNITS_PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/**
 * The converter of a column, or of a field of a struct. It takes the decimal type off the schema, because hyparquet
 * would round a long id to a double.
 */
export function converterOf({ element, children }: SchemaTree): Converter {
  const { type, converted_type, logical_type } = element;
  if (element.repetition_type === "REPEATED") return toJson;
  if (children.length > 0) return converted_type || logical_type ? toJson : structConverter(children);
  const convert = (toValue: Converter) => (value: unknown) => (value == null ? null : toValue(value));
  if (converted_type === "DECIMAL" || logical_type?.type === "DECIMAL") {
    const scale = takeDecimalScale(element);
    return convert((value) => formatDecimal(value as Uint8Array | bigint | number, scale));
  }
  if (logical_type?.type === "TIME") {
    const units = UNITS_PER_MILLISECOND[logical_type.unit];
    return convert((value) => new Date(Number(value) / units).toISOString().slice(11, -1));
  }
  return type === "FLOAT" ? convert((value) => toJson(shortestFloat(value as number))) : toJson;
}

/** A null struct has its fields too, so that every row has the same columns. */
function structConverter(children: readonly SchemaTree[]): Converter {
  const fields = children.map((child) => [child.element.name, converterOf(child)] as const);
  return (value) => {
    const struct = value as Record<string, unknown> | null | undefined;
    return Object.fromEntries(fields.map(([name, convert]) => [name, convert(struct?.[name])]));
  };
}

function toJson(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== "object" || value === null) return value ?? null;
  if (value instanceof Date) return formatDate(value.getTime());
  // Some writers do not mark their strings as text.
  if (value instanceof Uint8Array) return asBuffer(value).toString(isUtf8(value) ? "utf8" : "base64");
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, toJson);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, toJson(inner)]));
}

function takeDecimalScale(element: SchemaElement): number {
  const scale = element.logical_type?.type === "DECIMAL" ? element.logical_type.scale : (element.scale ?? 0);
  element.converted_type = undefined;
  element.logical_type = undefined;
  return scale;
}

/** `unscaled` × 10^−scale, exactly and without trailing zeros. Bytes are big-endian two's complement. */
function formatDecimal(unscaled: Uint8Array | bigint | number, scale: number): string {
  const integer =
    unscaled instanceof Uint8Array
      ? BigInt.asIntN(unscaled.length * 8, BigInt(`0x0${asBuffer(unscaled).toString("hex")}`))
      : BigInt(unscaled);
  const digits = String(integer < 0 ? -integer : integer).padStart(scale + 1, "0");
  const point = digits.length - scale;
  const fraction = digits.slice(point).replace(/(?<!0)0+$/, "");
  return `${integer < 0 ? "-" : ""}${digits.slice(0, point)}${fraction && `.${fraction}`}`;
}

/** The 32-bit 0.1 is 0.1, and not 0.10000000149. Nine digits always suffice. */
function shortestFloat(value: number): number {
  for (let digits = 6; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}
