import { invalid } from "../check-options.js";
import { AdtopicError } from "../errors.js";
import { quote } from "../io/bytes/input.js";
import type { Field, Fields } from "./schemas.js";

export type Query = Readonly<Record<string, string | string[]>>;

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function readBody<T>(body: Uint8Array | undefined, fields: Fields): T {
  let parsed: unknown;
  try {
    parsed = JSON.parse(utf8.decode(body));
  } catch (cause) {
    throw new AdtopicError(
      "BAD_INPUT",
      `the body is not JSON: ${(cause as Error).message.replace(/\s+/g, " ")}`,
    );
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed))
    throw invalid("the body", `an object with ${fields.required?.join(" and ")}`, parsed);
  return checkFields(parsed as Record<string, unknown>, fields);
}

export function readQuery<T>(query: Query, fields: Fields): T {
  const entries = Object.entries(query).map(([name, text]) => [
    name,
    fromText(text, fields.properties[name]),
  ]);
  return checkFields(Object.fromEntries(entries), fields);
}

/** A value that is not of the field's type stays as it is, for the checks to name. */
function fromText(text: string | string[], field: Field | undefined): unknown {
  if (field?.type === "array") return [text].flat();
  if (field?.type === "boolean")
    return text === "" || text === "true" ? true : text === "false" ? false : text;
  const isNumeric = field?.type === "integer" || field?.type === "number";
  return isNumeric && text !== "" && !Number.isNaN(Number(text)) ? Number(text) : text;
}

/** Checks names and simple types, and takes null for absent. The library checks the rest, in its own words. */
function checkFields<T>(given: Record<string, unknown>, { properties, required = [] }: Fields): T {
  for (const name in given) {
    // A misspelt `block` that was passed over would show the very ads that it names.
    if (!Object.hasOwn(properties, name)) {
      const known = Object.keys(properties).join(", ");
      throw new AdtopicError("INVALID_OPTION", `there is no field ${quote(name)}; the fields are ${known}`);
    }
    const { type } = properties[name];
    const value = given[name];
    if (value === null) given[name] = undefined;
    else if (type === "array" && !Array.isArray(value)) throw invalid(name, "an array", value);
    else if (type && type !== "array" && typeof value !== (type === "integer" ? "number" : type))
      throw invalid(name, type === "integer" ? "a whole number" : `a ${type}`, value);
  }
  for (const name of required)
    if (given[name] === undefined) throw new AdtopicError("INVALID_OPTION", `${name} is missing`);
  return given as T;
}
