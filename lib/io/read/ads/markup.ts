import { htmlToText } from "../html-text.js";

/** What a platform fills in when it shows an ad: `{KeyWord:Hotels}`, `{=Feed.price}`, `{COUNTDOWN(…)}`. */
const PLACEHOLDER =
  /\{\s*(?:=|(?:keyword|customizer|location|countdown|global_countdown|if|param\d|(?:un|)(?:escaped|)lpurl)\b)(?:[^{}:(]|\([^{}()]*\))*(?::([^{}]*))?\}/gi;

/** An ad's text as it is shown, on one line: without HTML, and with each placeholder's default text. */
export function stripMarkup(text: string): string {
  // Few texts have any markup, and `includes` scans a text faster than a pattern does.
  const mayHaveEntity = text.includes("&") && text.includes(";");
  if (!mayHaveEntity && !text.includes("<") && !text.includes("{")) return text.replaceAll("\n", " ");
  return htmlToText(text.replace(PLACEHOLDER, "$1")).replaceAll("\n", " ");
}

/** Turns `"dog food"`, `[dog food]` and `+dog +food` into `dog food`. */
export function stripMatchType(keyword: string): string {
  if (!/["[+]/.test(keyword)) return keyword;
  return keyword
    .replace(/^\s*'?(?:"(.*)"|\[(?![{"])(.*)\])\s*$/s, "$1$2")
    .replace(/(^'?|\s)\+(?=\S)/g, (_, before) => before.replace("'", ""));
}
