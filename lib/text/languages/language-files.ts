// Reads the plain text files in languages/, whose README describes them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LANGUAGE_SOURCES } from "../../assets.js";
import { AdtopicError } from "../../errors.js";
import { STEMMER_NAMES } from "./stemmers.js";

export interface Language {
  /** ISO 639-1. */
  readonly code: string;
  readonly stemmer?: string;
  /** Its letters past ASCII, in lower case: the first and the last code point of each range. */
  readonly letters: readonly number[];
  /** Whether it joins words into compounds. */
  readonly hasCompounds: boolean;
  /** If not, it is known only so that its ads are not misread. */
  readonly isRead: boolean;
}

export interface LanguageSource extends Language {
  readonly functionWords: readonly string[];
  /** Those that may stand inside a keyword, the commonest first. */
  readonly connectives: readonly string[];
  /** Words or phrases, each with its English meaning. */
  readonly entries: readonly (readonly [text: string, gloss: string])[];
  /** Further entries, from the files in tail/. */
  readonly tail?: LanguageSource["entries"];
}

const NO_MEANING = "-";

export function readLanguages(folder: string = LANGUAGE_SOURCES): LanguageSource[] {
  const tails = readFolder(join(folder, "tail"));
  return readFolder(folder).map((own) => {
    return { ...own, tail: tails.flatMap(({ code, entries }) => (code === own.code ? entries : [])) };
  });
}

function readFolder(folder: string): LanguageSource[] {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(".txt")) : [];
  return files.sort().flatMap((file) => readLanguageFile(join(folder, file)));
}

export function readLanguage(code: string): LanguageSource {
  return readLanguageFile(join(LANGUAGE_SOURCES, `${code}.txt`))[0];
}

function readLanguageFile(path: string): LanguageSource[] {
  const sections: { settings: Map<string, string>; functionWords: string[]; entries: [string, string][] }[] =
    [];
  for (const [at, written] of readFileSync(path, "utf8").normalize().split("\n").entries()) {
    const line = written.trim();
    if (line === "" || line.startsWith("#")) continue;
    const fault = (cause: string) => new AdtopicError("BAD_INPUT", `${path}, line ${at + 1}: ${cause}`);
    const [, setting, value] =
      line.match(/^@(language|stemmer|letters|connectives|compounds)\b\s*(.*)/) ?? [];
    if (setting === "language") sections.push({ settings: new Map(), functionWords: [], entries: [] });
    const section = sections.at(-1);
    if (!section) throw fault("@language must come first");
    if (setting === "language" && !/^[a-z]{2,3}$/.test(value)) throw fault(`${value} is no ISO 639 code`);
    if (setting === "stemmer" && !STEMMER_NAMES.includes(value)) throw fault(`there is no stemmer ${value}`);
    if (setting) {
      section.settings.set(setting, value);
      continue;
    }
    const [, gloss, list] = line.match(/^([^:@]+):(.+)/) ?? [];
    if (!gloss) throw fault('expected "meaning: word, word", or a setting');
    for (const text of list.split(/[,，、]/).flatMap((item) => item.trim() || [])) {
      if (gloss.trim() === NO_MEANING) section.functionWords.push(text);
      else section.entries.push([text, gloss.trim()]);
    }
  }
  return sections.map(({ settings, functionWords, entries }) => ({
    code: settings.get("language") as string,
    stemmer: settings.get("stemmer"),
    letters: rangesOf(settings.get("letters") ?? ""),
    hasCompounds: settings.has("compounds"),
    connectives: settings.get("connectives")?.split(/[\s,]+/) ?? [],
    isRead: entries.length > 0,
    functionWords,
    entries,
  }));
}

function rangesOf(letters: string): number[] {
  return [...letters.matchAll(/(\S)(?:-(\S))?/gu)].flatMap(([, first, last = first]) =>
    [first, last].map((letter) => letter.codePointAt(0) as number),
  );
}
