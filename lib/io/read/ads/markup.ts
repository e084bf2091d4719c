/** What a platform fills in when it shows an ad: `{KeyWord:Hotels}`, `{=Feed.price}`, `{COUNTDOWN(…)}`. */
const PLACEHOLDER =
  /\{\s*(?:=|(?:keyword|customizer|location|countdown|global_countdown|if|param\d|(?:un|)(?:escaped|)lpurl)\b)(?:[^{}:(]|\([^{}()]*\))*(?::([^{}]*))?\}/gi;

const AMPERSAND = 0x26;
const MARKS = [...Buffer.from("{<&")];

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

/** Where texts may hold a placeholder, an HTML tag or an entity. `indexOf` is far quicker than a pattern. */
export function findMarkup(bytes: Buffer): number[] {
  const positions: number[] = [];
  for (const mark of MARKS) {
    for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
      if (mark !== AMPERSAND || endsAsEntity(bytes, at)) positions.push(at);
    }
  }
  return positions.sort((a, b) => a - b);
}

function endsAsEntity(bytes: Buffer, start: number): boolean {
  let end = start + 1;
  while (end < start + 32 && bytes[end] > 0x20 && bytes[end] !== 0x3b) end++;
  return bytes[end] === 0x3b;
}
