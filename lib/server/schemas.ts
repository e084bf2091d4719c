// Each route's JSON schemas. Requests are validated against them, and /openapi.json is generated from them.

import {
  INPUT_FORMATS,
  MAX_BLOCKED,
  MAX_LISTED,
  MAX_MATCHES,
  MAX_TOP,
  REASONS,
  STRICTNESSES,
  VERDICTS,
  WEIGHTINGS,
} from "../index.js";
import { MAX_ADS, MAX_BODY_MIB, MAX_QUEUED } from "./limits.js";

const string = { type: "string" };
const number = { type: "number" };
const integer = { type: "integer" };
const text = (description: string) => ({ ...string, description });
const flag = (description: string) => ({ type: "boolean", description });
const fraction = (description: string) => ({ ...number, minimum: 0, maximum: 1, description });
const count = (description: string, maximum?: number) => ({ ...integer, minimum: 1, maximum, description });
const ref = ($ref: string) => ({ $ref });
const list = (items: object, description?: string) => ({ type: "array", items, description });
const object = (required: object, optional?: object) => ({
  type: "object",
  required: Object.keys(required),
  properties: { ...required, ...optional },
});
/** A request's fields. Unknown ones are refused: ignoring a misspelt `block` would show the ads it names. */
function fields(required: string[], properties: object) {
  return { type: "object", required, properties, additionalProperties: false };
}

const NO_QUERY = fields([], {});

const optionalText = { ...string, nullable: true };
const texts = { title: optionalText, description: optionalText, url: optionalText };
const advertiser = {
  type: ["string", "array"],
  nullable: true,
  items: optionalText,
  description: "The advertiser's name or domain, or several, as in OpenRTB's `adomain`.",
};
const stringOr = (properties: object) => ({ type: ["string", "object"], properties });
const codes = { type: "object", additionalProperties: string };
const category = (more?: object) => object({ id: string, path: list(string), ...more }, { codes });
const categoryOrNull = { oneOf: [ref("Category"), { type: "null" }] };
const concept = { concept: categoryOrNull, weight: number };
const shares = list(object({ term: string, share: number }));
const explanation = object({ terms: shares, expanded: shares });
const secondOpinion = flag("In a thorough result: whether the ad went through the sentence encoder.");
const categories = list(category({ score: number, confidence: number }));
const why = object({ topic: categoryOrNull, nearness: number, terms: list(string), similarity: number });
const keywords = list(object({ text: string, score: number }));
const pageTopics = list(category({ share: number }));
const topics = list(category({ count: integer }));

/** The schemas that `ref` names. */
export const SHARED = Object.entries({
  Ad: {
    ...stringOr({ id: { type: ["string", "number"], nullable: true }, ...texts, advertiser }),
    description: "A text, an ad's fields, an OpenRTB bid, or a bid response, which stands for its bids.",
  },
  Page: { ...stringOr({ html: string, ...texts }), description: "The page to find ads for." },
  Category: category(),
  Result: object(
    { row: integer, categories },
    { id: string, reason: { enum: REASONS }, language: string, secondOpinion, explanation },
  ),
  Screening: object(
    {
      row: integer,
      verdict: { enum: VERDICTS },
      reasons: list(object({ topic: string, confidence: number, words: list(string) })),
    },
    { id: string },
  ),
  Match: object({ row: integer, text: string, score: number, category: categoryOrNull, why }, { id: string }),
  Sense: object({ ...concept, keywords, tree: ref("ConceptTree") }, { negatives: list(string) }),
  ConceptTree: object({ ...concept, children: list(ref("ConceptTree")) }),
  Error: object({ error: object({ code: string, message: string }) }),
}).map(([$id, schema]) => ({ $id, ...schema }));

const error = (description: string) => ({ ...ref("Error"), description });
const responses = (required: object, optional?: object) => ({
  200: { ...object(required, optional), description: "The result." },
  400: error("The request is malformed."),
  401: error("The token is missing or wrong."),
  403: error("The server has no token, and the request is for another host or from another site's page."),
  413: error(`The body is over ${MAX_BODY_MIB} MiB, packed or unpacked, or holds too many ads.`),
  415: error("The body is multipart, or compressed with anything but gzip, deflate or br."),
  503: error(
    `${MAX_QUEUED} large requests are under way, or the encoder's queue is full. Try again shortly.`,
  ),
});
const ads = (description: string) => ({ ...list(ref("Ad"), description), maxItems: MAX_ADS });
const language = text("The ads' ISO 639-1 code. Default: found for each ad.");
const thorough = flag(
  "Asks for the second opinion. It needs a server started with --thorough, where it is the default.",
);
const names = (description: string, maxItems: number) => ({ ...list(string, description), maxItems });
const minConfidence = fraction("Climbs to the deepest category that is this sure, or gives none.");

export const CLASSIFY = {
  operationId: "classify",
  summary: "Give each ad its categories.",
  querystring: NO_QUERY,
  body: fields(["ads"], {
    ads: ads("The ads to classify. A bid response's own fields may stand in place of this one."),
    top: count("How many categories to give each ad. Default 1.", MAX_TOP),
    minConfidence,
    language,
    thorough,
    explain: flag("Adds the words that decided each result."),
    exact: flag("Turns off every shortcut that could change a ranking."),
    alpha: fraction("The expanded ad's share of the score. Default: the model's."),
    minWeight: fraction("Only terms with this share of the ad's largest weight are expanded."),
    topN: count("How many associations of each term are used."),
  }),
  response: responses({ results: list(ref("Result")) }),
};

export const CLASSIFY_FILE = {
  operationId: "classifyFile",
  summary: "Classify a file of ads.",
  querystring: fields([], {
    name: text("The file's name, whose extension hints at its format."),
    inputFormat: { ...text("Default: found by name and content."), enum: INPUT_FORMATS },
    encoding: text("Such as windows-1251. Default: detected."),
    column: list(string, "The columns that hold the text."),
    minConfidence,
    language,
  }),
  consumes: ["application/octet-stream"],
  body: { description: "The file's bytes." },
  response: responses({ rows: integer, topics, notices: list(string), csv: string }),
};

export const SCREEN = {
  operationId: "screen",
  summary: "Allow, review or block each ad.",
  querystring: NO_QUERY,
  body: fields(["ads"], {
    ads: ads("The ads to screen. A bid response's own fields may stand in place of this one."),
    block: names(
      "Flags and categories, or with `cattax` IAB ids. Without it and `bcat`, all the flags.",
      MAX_BLOCKED,
    ),
    bcat: names("IAB ids, as in a bid request.", MAX_BLOCKED),
    cattax: count("The IAB taxonomy of the ids. For `bcat` the default is 1."),
    badv: names("Blocked advertisers' domains.", MAX_LISTED),
    bapp: names("Blocked apps' bundles or store ids.", MAX_LISTED),
    allow: names("Advertisers whose ads run whatever they say.", MAX_LISTED),
    strictness: {
      type: "object",
      additionalProperties: { ...string, enum: STRICTNESSES },
      description: "By flag. Default normal.",
    },
    language,
    thorough,
  }),
  response: responses({ results: list(ref("Screening")) }),
};

export const MATCH = {
  operationId: "match",
  summary: "Rank ads for a page.",
  querystring: NO_QUERY,
  body: fields(["page"], {
    page: ref("Page"),
    ads: ads("Ads to rank, in place of the inventory that the server was started with."),
    top: count("How many ads to give. Default 5.", MAX_MATCHES),
    block: names(
      "Only ads that /v1/screen would allow under these flags or categories are given.",
      MAX_BLOCKED,
    ),
    cattax: count("Makes `block` IAB ids, like OpenRTB's `bcat`, in the taxonomy with this number."),
    termWeight: fraction("The share of the score that goes to shared words. Default 0.2."),
    minScore: fraction("Leaves out ads that score less. Default 0.02."),
    exact: flag("Scores every ad, with no shortlist."),
  }),
  response: responses({ categories: pageTopics, matches: list(ref("Match")) }, { reason: string }),
};

export const SUGGEST = {
  operationId: "suggest",
  summary: "Suggest keywords, sense by sense.",
  querystring: fields(["keyword"], {
    keyword: text("One or more words."),
    top: count("How many keywords to give for each sense. Default 10.", 1000),
    flat: flag("Gives one list over all senses."),
    under: text("Gives one list, for the keyword's use under this category."),
    weighting: { ...text("Default auto."), enum: WEIGHTINGS },
    negatives: flag("Gives each sense the other senses' keywords to exclude."),
  }),
  response: responses({ keyword: string, senses: list(ref("Sense")) }, { matchedBy: string, reason: string }),
};

export const MODEL = {
  operationId: "model",
  summary: "Describe the model in service.",
  querystring: NO_QUERY,
  response: responses({ method: string, categories: integer, engine: string }, { ads: integer }),
};

const plain = (operationId: string, summary: string) => ({ operationId, summary, response: { 200: {} } });
export const METRICS = { ...plain("metrics", "Metrics for Prometheus."), produces: ["text/plain"] };
export const HEALTH = { ...plain("health", "The server is up."), security: [] };
export const OPENAPI = { ...plain("openapi", "This document."), security: [] };
