import { REASONS } from "../classify/predictions.js";
import { mebibytes } from "../io/bytes/limits.js";
import { packageInfo } from "../package-root.js";
import { MAX_BODY_BYTES, MAX_QUEUED } from "./limits.js";
import { CLASSIFY, CLASSIFY_FILE, type Fields, MATCH, SUGGEST } from "./schemas.js";

const string = { type: "string" };
const number = { type: "number" };
const integer = { type: "integer" };
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const list = (items: object) => ({ type: "array", items });
const orNull = (schema: object) => ({ oneOf: [schema, { type: "null" }] });
const object = (required: object, optional: object = {}) => ({
  type: "object",
  required: Object.keys(required),
  properties: { ...required, ...optional },
});
const category = (more: object = {}) =>
  object(
    { id: string, path: list(string), ...more },
    { codes: { type: "object", additionalProperties: string } },
  );
const shares = list(object({ term: string, share: number }));
const texts = { title: string, description: string, url: string };

const SCHEMAS = {
  Ad: { oneOf: [string, object({}, { id: { type: ["string", "number"] }, ...texts })] },
  Page: { anyOf: [string, object({ html: string }), object({}, texts)] },
  Category: category(),
  Result: object(
    { row: integer, categories: list(category({ score: number, confidence: number })) },
    { id: string, reason: { enum: REASONS }, explanation: object({ terms: shares, expanded: shares }) },
  ),
  Match: object(
    {
      row: integer,
      text: string,
      score: number,
      category: orNull(ref("Category")),
      why: object({
        topic: orNull(ref("Category")),
        nearness: number,
        terms: list(string),
        similarity: number,
      }),
    },
    { id: string },
  ),
  Sense: object(
    {
      concept: orNull(ref("Category")),
      weight: number,
      keywords: list(object({ text: string, score: number })),
      tree: ref("ConceptTree"),
    },
    { negatives: list(string) },
  ),
  ConceptTree: object({
    concept: orNull(ref("Category")),
    weight: number,
    children: list(ref("ConceptTree")),
  }),
  Error: object({ error: object({ code: string, message: string }) }),
};

const json = (schema: object) => ({ "application/json": { schema } });
const failure = (description: string) => ({ description, content: json(ref("Error")) });

const REFUSALS = {
  400: failure("The request is malformed."),
  401: failure("The token is missing or wrong."),
  403: failure("The server has no token, and the request is for another host or from another site's page."),
  413: failure(`The body is over ${mebibytes(MAX_BODY_BYTES)}, or holds too many ads.`),
  503: failure(`${MAX_QUEUED} large requests are under way. Try again shortly.`),
};

function operation(operationId: string, summary: string, result: object, input: object = {}): object {
  const responses = { 200: { description: "The result.", content: json(result) }, ...REFUSALS };
  return { operationId, summary, ...input, responses };
}

function inBody(fields: Fields): object {
  return {
    requestBody: {
      required: true,
      content: json({ type: "object", ...fields, additionalProperties: false }),
    },
  };
}

function inQuery({ properties, required = [] }: Fields): object {
  const parameters = Object.entries(properties).map(([name, { description, ...schema }]) => {
    return { name, in: "query", required: required.includes(name), description, schema };
  });
  return { parameters };
}

function plain(operationId: string, summary: string, type: string): object {
  return { operationId, summary, responses: { 200: { description: summary, content: { [type]: {} } } } };
}

export function openApiDocument(hasToken: boolean): object {
  const { name, version, description } = packageInfo();
  const results = object({ results: list(ref("Result")) });
  const file = object({
    rows: integer,
    topics: list(category({ count: integer })),
    notices: list(string),
    csv: string,
  });
  const upload = { requestBody: { required: true, content: { "application/octet-stream": {} } } };
  const matches = object(
    { categories: list(category({ share: number })), matches: list(ref("Match")) },
    { reason: string },
  );
  const senses = object(
    { keyword: string, senses: list(ref("Sense")) },
    { matchedBy: string, reason: string },
  );
  const summary = object({ method: string, categories: integer, engine: string }, { ads: integer });
  return {
    openapi: "3.1.0",
    info: { title: name, version, description },
    security: hasToken ? [{ token: [] }] : [],
    paths: {
      "/v1/classify": {
        post: operation("classify", "Give each ad its categories.", results, inBody(CLASSIFY)),
      },
      "/v1/classify/file": {
        post: operation("classifyFile", "Classify a file of ads.", file, {
          ...inQuery(CLASSIFY_FILE),
          ...upload,
        }),
      },
      "/v1/match": { post: operation("match", "Rank ads for a page.", matches, inBody(MATCH)) },
      "/v1/suggest": {
        get: operation("suggest", "Suggest keywords, sense by sense.", senses, inQuery(SUGGEST)),
      },
      "/v1/model": { get: operation("model", "Describe the model in service.", summary) },
      "/metrics": { get: plain("metrics", "Metrics for Prometheus.", "text/plain") },
      "/healthz": { get: { ...plain("health", "The server is up.", "application/json"), security: [] } },
      "/openapi.json": { get: { ...plain("openapi", "This document.", "application/json"), security: [] } },
    },
    components: { schemas: SCHEMAS, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
