import { invalid, type OptionRule, oneOf, wholeNumber } from "../check-options.js";

export const STRICTNESSES = ["off", "lenient", "normal", "strict"] as const;
export type Strictness = (typeof STRICTNESSES)[number];

/** What a publisher will not run. Without `block` and `bcat`, that is all the model's flags. */
export interface Policy {
  /** Flags, and categories by path, name or id. With `cattax`, flags and IAB ids. */
  readonly block?: readonly string[];
  /** IAB ids, as in an OpenRTB bid request. */
  readonly bcat?: readonly string[];
  /** The IAB taxonomy of the ids. For `bcat` the default is 1, Content 1.0, as in OpenRTB. */
  readonly cattax?: number;
  /** Advertisers' domains, each with its subdomains. */
  readonly badv?: readonly string[];
  /** Apps' bundles or store ids. */
  readonly bapp?: readonly string[];
  /** The domains or names of advertisers whose ads run whatever they say, unless `badv` or `bapp` lists them. */
  readonly allow?: readonly string[];
  /** By flag. Default `normal`. A flag that is named here is blocked, unless it is `off`. */
  readonly strictness?: Readonly<Record<string, Strictness>>;
}

const LATER = "checked later";
export const POLICY_FIELDS: Readonly<Record<keyof Policy, OptionRule>> = {
  block: LATER,
  bcat: LATER,
  cattax: LATER,
  badv: LATER,
  bapp: LATER,
  allow: LATER,
  strictness: LATER,
};

/** Of `block`, and of `bcat`. */
export const MAX_BLOCKED = 1000;
/** Of each list of advertisers or apps. */
export const MAX_LISTED = 10_000;

function strings(name: string, value: unknown, max: number): readonly string[] | undefined {
  const isList =
    Array.isArray(value) && value.length <= max && value.every((item) => typeof item === "string");
  if (value === undefined || isList) return value;
  throw invalid(name, `a list of up to ${max} strings`, value);
}

/** The policy among a call's options, checked. Its fields are in one order, so that its JSON can be a key. */
export function checkPolicy({ block, bcat, cattax, badv, bapp, allow, strictness }: Policy): Policy {
  if (strictness !== undefined && (Object(strictness) !== strictness || Array.isArray(strictness)))
    throw invalid("strictness", "an object from flags to levels", strictness);
  for (const flag in strictness) oneOf(`the strictness of ${flag}`, strictness[flag] ?? "", STRICTNESSES);
  return {
    block: strings("block", block, MAX_BLOCKED),
    bcat: strings("bcat", bcat, MAX_BLOCKED),
    cattax: wholeNumber("cattax", cattax, 1),
    badv: strings("badv", badv, MAX_LISTED),
    bapp: strings("bapp", bapp, MAX_LISTED),
    allow: strings("allow", allow, MAX_LISTED),
    strictness,
  };
}
