// Makes languages/tail/cldr.txt from Unicode CLDR's names of emoji and countries:
//
//   npm install --no-save cldr-annotations-full@49.0.0 cldr-localenames-full@49.0.0
//   npx tsx scripts/assets/cldr.ts node_modules

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readLanguages } from "../../lib/text/languages/language-files.js";

const OUT = new URL("../../languages/tail/cldr.txt", import.meta.url);
/** One to three plain words. */
const NAME = /^[\p{L}\p{M}]{2,}(?:[ -][\p{L}\p{M}]+){0,2}$/u;
/** Faces, gestures and signs are named for how they look, and not for a thing. */
const NO_THING =
  /\b(?:face|button|arrow|symbol|sign|hand|finger|circle|square|triangle|mark|heart|moon|clock|thirty)\b/i;
const REGIONS: Readonly<Record<string, string[]>> = { es: ["es-MX"], pt: ["pt-PT"], zh: ["zh-Hant"] };

const read = (...path: string[]) => JSON.parse(readFileSync(join(process.argv[2], ...path), "utf8"));

function namesOf(locale: string): Map<string, string> {
  const { annotations } = read("cldr-annotations-full/annotations", locale, "annotations.json").annotations;
  const emoji = Object.entries<{ tts?: string[] }>(annotations)
    .filter(([key]) => /\p{Extended_Pictographic}/u.test(key))
    .map(([key, { tts }]) => [key, tts?.[0] ?? ""] as const);
  const { main } = read("cldr-localenames-full/main", locale, "territories.json");
  return new Map([...emoji, ...Object.entries<string>(main[locale].localeDisplayNames.territories)]);
}

const english = namesOf("en");
const sections = readLanguages()
  .filter(({ isRead }) => isRead)
  .map(({ code }) => {
    const locales = [code, ...(REGIONS[code] ?? [])].map(namesOf);
    const lines = [...english].flatMap(([key, meaning]) => {
      const own = locales
        .map((names) => names.get(key) ?? "")
        .filter((name) => NAME.test(name) && name.toLowerCase() !== meaning.toLowerCase());
      const isKept = own.length > 0 && NAME.test(meaning) && !NO_THING.test(meaning);
      return isKept ? `${meaning}: ${[...new Set(own)].join(", ")}` : [];
    });
    return [`@language ${code}`, ...lines].join("\n");
  });
writeFileSync(
  OUT,
  `# From Unicode CLDR, by scripts/assets/cldr.ts. See NOTICE.md.\n\n${sections.join("\n\n")}\n`,
);
