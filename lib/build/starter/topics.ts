import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { appendTo } from "../../arrays.js";
import { STARTER_SOURCES } from "../../assets.js";
import { AdtopicError } from "../../errors.js";
import { type Category, PATH_SEPARATOR } from "../../taxonomy/category.js";
import type { Taxonomy } from "../../taxonomy/taxonomy.js";

/** The taxonomy in which every topic has a code. */
export const IAB_SCHEME = "iab-ad-product-2.0";

/** A category of the starter taxonomy, with the lines written for it. */
export interface Topic extends Required<Category> {
  readonly lines: readonly string[];
}

const HEADING = /^= (.+) \[(\d+)\]$/;

/** Every topic of the corpus, each after its parent. */
export function readTopics(): Topic[] {
  return filesIn("topics").flatMap((file) => parseTopics(readFileSync(file, "utf8"), file));
}

/** Labelled ads that are no part of the corpus, to tune and calibrate on. */
export function tuningFiles(): string[] {
  return filesIn("tuning");
}

function filesIn(folder: string): string[] {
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
      topics.push({ id: topicId(path), path, codes: { [IAB_SCHEME]: heading[2] }, lines: [] });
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
  const plain = name.normalize("NFD").replace(/['\p{M}]/gu, "");
  return (plain.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
}

export function iabIdOf(taxonomy: Taxonomy, node: number): string | undefined {
  const { id, codes } = taxonomy.category(node);
  return taxonomy.data.scheme === IAB_SCHEME ? id : codes?.[IAB_SCHEME];
}

/** For each topic, the categories that have its IAB id, or else that of its nearest ancestor, if any do. */
export function nodesByIabId(topics: readonly Topic[], taxonomy: Taxonomy): (number[] | undefined)[] {
  const nodesOfId = new Map<string | undefined, number[]>();
  for (let node = 0; node < taxonomy.size; node++) {
    appendTo(nodesOfId, iabIdOf(taxonomy, node), node);
  }
  const found = new Map<string, number[] | undefined>();
  return topics.map(({ id, path, codes }) => {
    found.set(id, nodesOfId.get(codes[IAB_SCHEME]) ?? found.get(topicId(path.slice(0, -1))));
    return found.get(id);
  });
}
