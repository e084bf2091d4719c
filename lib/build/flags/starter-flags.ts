// The starter corpus as examples of flags: starter/flags, and the topics' own lines.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { STARTER_SOURCES } from "../../assets.js";
import { AdtopicError } from "../../errors.js";
import { STARTER_FLAGS } from "../../screen/starter-flags.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { isList, PHRASE_MARK, textOfLine } from "../starter/corpus-lines.js";
import { type Topic, topicId } from "../starter/topics.js";

export interface FlagExample {
  readonly text: string;
  readonly flags: readonly string[];
  /** A phrase settles its flags alone, where an ad's words only add up to them. */
  readonly isPhrase?: boolean;
}

const NAMES = Object.keys(STARTER_FLAGS);
const NONE = "none";
/** The heading of topics whose lines are left out. */
const MIXED = "mixed";

/** Each line of a file, with the names in the heading above it. */
function readLines(...path: string[]): { line: string; flags: string[] }[] {
  const file = join(STARTER_SOURCES, ...path);
  let flags: string[] | undefined;
  return readFileSync(file, "utf8")
    .split(/\r?\n/)
    .flatMap((line, index) => {
      if (line === "" || line.startsWith("#")) return [];
      const isHeading = line.startsWith("= ");
      if (isHeading)
        flags = line
          .slice(2)
          .split(PHRASE_MARK)
          .filter((name) => name !== NONE);
      if (!flags?.every((name) => NAMES.includes(name) || name === MIXED))
        throw new AdtopicError(
          "BAD_INPUT",
          `${file}, line ${index + 1}: expected "= flag, flag" or "= none"`,
        );
      return isHeading ? [] : { line, flags };
    });
}

function examplesOf({ line, flags }: { line: string; flags: readonly string[] }): FlagExample[] {
  return isList(line)
    ? line.split(PHRASE_MARK).map((text) => ({ text, flags, isPhrase: true }))
    : [{ text: textOfLine(line), flags }];
}

export function readFlagExamples(): FlagExample[] {
  return [...NAMES, "look-alikes"].flatMap((name) => readLines("flags", `${name}.txt`)).flatMap(examplesOf);
}

/** The flags that each topic's lines raise, or nothing for a mixed topic. */
export function flagsOfTopics(topics: readonly Topic[]): (readonly string[] | undefined)[] {
  const byId = new Map(
    readLines("flags", "topics.txt").map(({ line, flags }) => [topicId(line.split(PATH_SEPARATOR)), flags]),
  );
  return topics.map(({ id, path }) => {
    const flags = byId.get(id) ?? byId.get(topicId(path.slice(0, -1))) ?? [];
    byId.set(id, flags);
    return flags.includes(MIXED) ? undefined : flags;
  });
}

/** A list that raises no flag stays whole, which teaches as much in a fraction of the time. */
export function topicExamples(topics: readonly Topic[]): FlagExample[] {
  return flagsOfTopics(topics).flatMap((flags, topic) =>
    topics[topic].lines.flatMap((line) =>
      flags?.length ? examplesOf({ line, flags }) : flags ? { text: textOfLine(line), flags } : [],
    ),
  );
}
