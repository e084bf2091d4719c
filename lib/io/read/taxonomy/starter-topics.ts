import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { STARTER_SOURCES } from "../../../assets.js";
import { AdtopicError } from "../../../errors.js";
import { type Category, PATH_SEPARATOR } from "../../../taxonomy/category.js";
import { AD_PRODUCT_2 } from "../../../taxonomy/cattax.js";
import { normalize } from "../../../text/analyzer.js";

/** A category of the starter taxonomy, with the lines written for it. */
export interface Topic extends Required<Category> {
  readonly lines: readonly string[];
}

const HEADING = /^= (.+) \[(\d+)\]$/;

let parsed: readonly Topic[] | undefined;

/** Every topic of the corpus, each after its parent. */
export function readTopics(): Topic[] {
  parsed ??= filesIn("topics").flatMap((file) => parseTopics(readFileSync(file, "utf8"), file));
  return [...parsed];
}

/** Labelled ads that are no part of the corpus, to tune and calibrate on. */
export function tuningFiles(): string[] {
  return filesIn("tuning");
}

/** Lines of the words and phrases that ads of any trade use. */
export function readTalk(): string[] {
  const lines = readFileSync(join(STARTER_SOURCES, "talk.txt"), "utf8").split(/\r?\n/);
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}

export function filesIn(folder: string): string[] {
  return readdirSync(join(STARTER_SOURCES, folder))
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(STARTER_SOURCES, folder, name));
}

/** The format is described in starter/README.md. */
export function parseTopics(text: string, file: string): Topic[] {
  const topics: (Topic & { lines: string[] })[] = [];
  for (const [index, untrimmed] of text.split("\n").entries()) {
    const line = untrimmed.trim();
    if (line === "" || line.startsWith("#")) continue;
    const heading = HEADING.exec(line);
    if (heading) {
      const path = heading[1].split(PATH_SEPARATOR);
      topics.push({ id: topicId(path), path, codes: { [AD_PRODUCT_2]: heading[2] }, lines: [] });
    } else if (line.startsWith("=") || topics.length === 0) {
      throw new AdtopicError(
        "BAD_INPUT",
        `${file}, line ${index + 1}: expected "= Path > Of Topic [IAB id]"`,
      );
    } else {
      topics[topics.length - 1].lines.push(line);
    }
  }
  return topics;
}

/** Made from the path alone, so that no id changes when topics are added. */
export function topicId(path: readonly string[]): string {
  return path.map(slug).join("/");
}

function slug(name: string): string {
  const plain = normalize(name, "NFD").replace(/['\p{M}]/gu, "");
  return (plain.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
}
