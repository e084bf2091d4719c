// What requests may hold. The OpenAPI document publishes these, and `checkFields` holds requests to them.
import { MAX_TOP } from "../classify/options.js";
import { INPUT_FORMATS } from "../io/bytes/input.js";
import { MAX_BLOCKED, MAX_MATCHES } from "../match/match.js";
import { WEIGHTINGS } from "../suggest/suggestion.js";
import { MAX_ADS } from "./limits.js";

export interface Field {
  readonly type?: "string" | "integer" | "number" | "boolean" | "array";
  readonly description: string;
  readonly [keyword: string]: unknown;
}

export interface Fields {
  readonly properties: Readonly<Record<string, Field>>;
  readonly required?: readonly string[];
}

const flag = (description: string): Field => ({ type: "boolean", description });
const fraction = (description: string): Field => ({ type: "number", minimum: 0, maximum: 1, description });
const count = (description: string, maximum?: number): Field => ({
  type: "integer",
  minimum: 1,
  maximum,
  description,
});
const ads = (description: string): Field => ({
  type: "array",
  maxItems: MAX_ADS,
  items: { $ref: "#/components/schemas/Ad" },
  description,
});

const minConfidence = fraction("Climbs to the deepest category that is this sure, or gives none.");

export const CLASSIFY: Fields = {
  required: ["ads"],
  properties: {
    ads: ads("The ads to classify."),
    top: count("How many categories to give each ad. Default 1.", MAX_TOP),
    minConfidence,
    explain: flag("Adds the words that decided each answer."),
    exact: flag("Turns off every shortcut that could change a ranking."),
    alpha: fraction("The expanded ad's share of the score. Default: the model's."),
    minWeight: fraction("Only terms with this share of the ad's largest weight are expanded."),
    topN: count("How many associations of each term are used."),
  },
};

export const CLASSIFY_FILE: Fields = {
  properties: {
    name: { type: "string", description: "The file's name, whose extension hints at its format." },
    inputFormat: { type: "string", enum: INPUT_FORMATS, description: "Default: found by name and content." },
    column: { type: "array", items: { type: "string" }, description: "The columns that hold the text." },
    minConfidence,
  },
};

export const MATCH: Fields = {
  required: ["page"],
  properties: {
    page: { $ref: "#/components/schemas/Page", description: "The page to find ads for." },
    ads: ads("Ads to rank, in place of the inventory that the server was started with."),
    top: count("How many ads to give. Default 5.", MAX_MATCHES),
    block: {
      type: "array",
      maxItems: MAX_BLOCKED,
      items: { type: "string" },
      description: "No ad that may lie in or under one of these categories is given.",
    },
    cattax: count(
      "Makes `block` a list of IAB ids, as OpenRTB's `bcat` is, in the taxonomy with this number.",
    ),
    termWeight: fraction("The share of the score that goes to shared words. Default 0.2."),
    minScore: fraction("Leaves out ads that score less. Default 0.02."),
    exact: flag("Scores every ad, with no shortlist."),
  },
};

export const SUGGEST: Fields = {
  required: ["keyword"],
  properties: {
    keyword: { type: "string", description: "One or more words." },
    top: count("How many keywords to give for each sense. Default 10.", 1000),
    flat: flag("Gives one list over all senses."),
    under: { type: "string", description: "Gives one list, for the keyword's use under this category." },
    weighting: { type: "string", enum: WEIGHTINGS, description: "Default auto." },
    negatives: flag("Gives each sense the other senses' keywords to exclude."),
  },
};
