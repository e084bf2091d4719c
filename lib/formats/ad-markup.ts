/** What a platform fills in when it shows an ad: `{KeyWord:Hotels}`, `{=Feed.price}`, `{COUNTDOWN(…)}`. */
const PLACEHOLDER =
  /\{\s*(?:=|(?:keyword|customizer|location|countdown|global_countdown|if|param\d|(?:un|)(?:escaped|)lpurl)\b)(?:[^{}:(]|\([^{}()]*\))*(?::([^{}]*))?\}/gi;

/** Replaces each placeholder by its default text, if it has one. */
export function fillPlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, "$1");
}

/** Turns `"dog food"`, `[dog food]` and `+dog +food` into `dog food`. */
export function withoutMatchMarks(keyword: string): string {
  if (!/["[+]/.test(keyword)) return keyword;
  return keyword
    .replace(/^\s*'?(?:"(.*)"|\[(?![{"])(.*)\])\s*$/s, "$1$2")
    .replace(/(^'?|\s)\+(?=\S)/g, (_, before) => before.replace("'", ""));
}

/** Whether a text may hold a placeholder, an HTML tag or an entity. */
export function mayHoldMarkup(text: string): boolean {
  return text.includes("{") || text.includes("<") || (text.includes(";") && /&#?\w+;/.test(text));
}
