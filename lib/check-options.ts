import { inspect } from "node:util";
import { AdtopicError } from "./errors.js";

export function invalid(name: string, rule: string, value: unknown): AdtopicError {
  const shown = inspect(value, {
    depth: 0,
    maxStringLength: 40,
    maxArrayLength: 3,
    breakLength: Number.POSITIVE_INFINITY,
  });
  return new AdtopicError("INVALID_OPTION", `${name} must be ${rule}, not ${shown}`);
}

// Each check passes `undefined` through, for the caller to put its default in place.

export function wholeNumber<T extends number | undefined>(
  name: string,
  value: T,
  min: number,
  max: number = Number.MAX_SAFE_INTEGER,
): T {
  if (value === undefined || (Number.isInteger(value) && value >= min && value <= max)) return value;
  const bounds = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw invalid(name, `a whole number ${bounds}`, value);
}

/** A number of threads or processes. */
export function threadCount<T extends number | undefined>(name: string, value: T): T {
  return wholeNumber(name, value, 1, 256);
}

export function fraction<T extends number | undefined>(name: string, value: T): T {
  if (value === undefined || (typeof value === "number" && value >= 0 && value <= 1)) return value;
  throw invalid(name, "a number from 0 to 1", value);
}

export function oneOf<T extends string | undefined>(name: string, value: T, choices: readonly string[]): T {
  if (value === undefined || choices.includes(value)) return value;
  throw invalid(name, `one of ${choices.join(", ")}`, value);
}

export function requiredText(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw invalid(name, "a string", value);
}

/** What a value must be, where the code that reads it would take a wrong one in silence. */
export type OptionRule = "boolean" | "function" | "names" | "checked later";

/** Throws `INVALID_OPTION` for an option that is not in `rules`, or breaks its rule. `undefined` is no option. */
export function checkNames<Options>(options: Options, rules: Readonly<Record<string, OptionRule>>): Options {
  if (options === undefined) return options;
  if (typeof options !== "object" || options === null || Array.isArray(options))
    throw invalid("options", "an object", options);
  for (const name in options) {
    const value = options[name];
    if (value === undefined) continue;
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(", ");
      throw new AdtopicError(
        "INVALID_OPTION",
        `${JSON.stringify(name)} is no option here; the options are ${known}`,
      );
    }
    const rule = rules[name];
    if (rule === "boolean" && typeof value !== rule) throw invalid(name, "true or false", value);
    if (rule === "function" && typeof value !== rule) throw invalid(name, "a function", value);
    if (rule === "names" && !(Array.isArray(value) && value.every((item) => typeof item === "string")))
      throw invalid(name, "a list of strings", value);
  }
  return options;
}
