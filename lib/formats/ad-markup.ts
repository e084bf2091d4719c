/** What a platform fills in when it shows an ad: `{KeyWord:Hotels}`, `{=Feed.price}`, `{COUNTDOWN(…)}`. */
const PLACEHOLDER =
  /\{\s*(?:=|(?:keyword|customizer|location|countdown|global_countdown|if|param\d|(?:un|)(?:escaped|)lpurl)\b)(?:[^{}:(]|\([^{}()]*\))*(?::([^{}]*))?\}/gi;

const ENTITY = /&#?\w+;/y;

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

/** Whether a text may hold a placeholder, an HTML tag or an entity. `indexOf` is far quicker than a pattern. */
export function mayHoldMarkup(text: string): boolean {
  if (text.includes("{") || text.includes("<")) return true;
  for (let at = text.indexOf("&"); at >= 0; at = text.indexOf("&", at + 1)) {
    ENTITY.lastIndex = at;
    if (ENTITY.test(text)) return true;
  }
  return false;
}
