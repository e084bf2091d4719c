// Ajv, set up once for Fastify's routes and for the thread that parses large bodies.

import { inspect } from "node:util";
import { Ajv, type ErrorObject, type AnySchemaObject as Schema, type ValidateFunction } from "ajv";
import type { FastifySchemaCompiler } from "fastify";
import { AdtopicError, BID_RESPONSE_FIELDS, listAds } from "../../index.js";
import { MAX_ADS, MAX_SMALL_BYTES } from "../limits.js";
import { SHARED } from "../schemas.js";
import { checkNotPacked, type RawBody } from "./content.js";

/** A route's `request.body`. A file, or a body that is compressed or too large for the event loop, has no `json`. */
export type Body<Json = unknown> = RawBody & { readonly json?: Json };

// Unlike Fastify's default, neither instance removes fields, and only a query's text is coerced.
const OPTIONS = { schemas: SHARED, allowUnionTypes: true, verbose: true, validateSchema: false };
const bodies = new Ajv(OPTIONS);
const queries = new Ajv({ ...OPTIONS, coerceTypes: "array" });
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Fastify passes what these validators throw to the error handler. */
export const validatorCompiler: FastifySchemaCompiler<Schema> = ({ schema, httpPart }) => {
  if (httpPart === "querystring") return (query) => ({ value: parseQuery(query, schema) });
  return (body: RawBody | null) => {
    const { bytes, coding } = body ?? { bytes: new Uint8Array() };
    const isSmallJson = schema.type === "object" && !coding && bytes.length <= MAX_SMALL_BYTES;
    return { value: { bytes, coding, json: isSmallJson ? parseBody(bytes, schema) : undefined } };
  };
};

export function parseBody<Json>(bytes: Uint8Array, schema: Schema): Json {
  let json: Record<string, unknown>;
  try {
    json = JSON.parse(utf8.decode(bytes));
  } catch (cause) {
    checkNotPacked(bytes);
    const reason = (cause as Error).message.replace(/\s+/g, " ");
    throw new AdtopicError("BAD_INPUT", `the body is not JSON: ${reason}`);
  }
  // A top-level field that is null counts as omitted.
  for (const name in schema.properties) if (json?.[name] === null) json[name] = undefined;
  return validated(schema.properties.ads ? withBids(json) : json, bodies.compile<Json>(schema));
}

/** A body may be a bid response, with options beside its fields. Responses become their bids, so that limits count those. */
function withBids(json: Record<string, unknown>): Record<string, unknown> {
  if (Array.isArray(json?.ads)) return { ...json, ads: listAds(json.ads) };
  if (!BID_RESPONSE_FIELDS.some((name) => name !== "id" && name in Object(json)) || "ads" in json)
    return json;
  const options = Object.entries(json).filter(([name]) => !BID_RESPONSE_FIELDS.includes(name));
  return { ...Object.fromEntries(options), ads: listAds({ seatbid: (json.seatbid ?? []) as [] }) };
}

function parseQuery(query: Record<string, unknown>, schema: Schema): unknown {
  // `?flat` means `?flat=true`.
  for (const name in query)
    if (query[name] === "" && schema.properties[name]?.type === "boolean") query[name] = true;
  return validated(query, queries.compile(schema));
}

function validated<Valid>(value: unknown, validate: ValidateFunction<Valid>): Valid {
  if (validate(value)) return value;
  const [error] = validate.errors as ErrorObject[];
  if (error.keyword !== "maxItems" || error.instancePath !== "/ads")
    throw new AdtopicError("INVALID_OPTION", messageOf(error));
  const { length } = error.data as unknown[];
  throw new AdtopicError("LIMIT_EXCEEDED", `a request may hold ${MAX_ADS} ads, not ${length}`);
}

/** Words Ajv's error as the library words its own: the field, the rule, and the value. */
function messageOf({ keyword, instancePath, params, data, parentSchema = {} }: ErrorObject): string {
  if (keyword === "required" || keyword === "additionalProperties") {
    // Ajv reports a missing field first, but a misspelt one says more.
    const known = Object.keys(parentSchema.properties);
    const unknown = Object.keys(data as object).find((name) => !known.includes(name));
    if (unknown === undefined) return `${params.missingProperty} is missing`;
    const advice = known.length > 0 ? `the fields are ${known.join(", ")}` : "this route takes no query";
    return `there is no field ${JSON.stringify(unknown.slice(0, 80))}; ${advice}`;
  }
  const [name, index, member] = instancePath.split("/").slice(1);
  const item = /^\d/.test(index) ? `${name}[${index}]` : (index ?? name ?? "the body");
  const value = inspect(data, { depth: 0, maxStringLength: 40, maxArrayLength: 3 }).replace(/\n */g, " ");
  return `${item}${member ? `: an ad's ${member}` : ""} must be ${ruleOf(parentSchema)}, not ${value}`;
}

function ruleOf({ type, enum: choices, minimum, maximum, maxItems, required }: Schema): string {
  if (choices) return `one of ${choices.join(", ")}`;
  if (required) return `an object with ${required.join(" and ")}`;
  if (maxItems) return `an array of up to ${maxItems} items`;
  const range = maximum === undefined ? `of at least ${minimum}` : `from ${minimum} to ${maximum}`;
  if (minimum !== undefined) return `a ${type === "integer" ? "whole number" : type} ${range}`;
  const types: string[] = [type].flat().filter((name) => name !== "null");
  return types.map((name) => `${/^[aeiou]/.test(name) ? "an" : "a"} ${name}`).join(" or ");
}
