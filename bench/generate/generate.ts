import { createWriteStream, existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Random } from "../../dist/random.js";
import { wordList } from "./language.js";
import { World } from "./world.js";

/** The size of the published experiments. */
const FULL = { categories: 182_042, documents: 1_347_567, queries: 8_800_000, words: 760_000 };
/** Heaps' law: a vocabulary grows more slowly than its corpus. */
const VOCABULARY_GROWTH = 0.6;
const TEST_DOCUMENTS = 20_000;
const HEADER = "category\ttitle\tdescription\n";

async function writeLines(
  path: string,
  head: string,
  count: number,
  line: (index: number) => string,
): Promise<void> {
  function* chunks(): Generator<string> {
    yield head;
    for (let from = 0; from < count; from += 10_000) {
      yield Array.from({ length: Math.min(10_000, count - from) }, (_, i) => `${line(from + i)}\n`).join("");
    }
  }
  await pipeline(chunks, createWriteStream(path));
}

/**
 * Writes train.tsv, test.tsv, queries.txt and `ads` lines of ads.txt into a folder, unless it is there already.
 * `scale` 1 is the papers' size. The same scale gives the same bytes.
 */
export async function generate(folder: string, scale: number, ads: number): Promise<void> {
  if (existsSync(folder)) return;
  const draft = `${folder}.draft`;
  mkdirSync(draft, { recursive: true });
  const random = new Random(2027);
  const categories = Math.round(FULL.categories * scale);
  const world = new World(
    categories,
    await wordList(Math.round(FULL.words * scale ** VOCABULARY_GROWTH), random),
    random,
  );
  const fields = (category: number): string[] => [
    world.text(category, 2 + random.below(5), 0.5, random),
    world.text(category, 8 + random.below(19), 0.3, random),
  ];
  const document = (category: number): string => [world.paths[category], ...fields(category)].join("\t");

  // Every category has a document.
  const trainingDocument = (index: number): string =>
    document(index < categories ? index : world.category(random));
  await writeLines(join(draft, "train.tsv"), HEADER, Math.round(FULL.documents * scale), trainingDocument);
  await writeLines(join(draft, "test.tsv"), HEADER, TEST_DOCUMENTS, () => document(world.category(random)));
  const query = (): string => world.text(world.category(random), 1 + random.below(5), 0.7, random);
  await writeLines(join(draft, "queries.txt"), "", Math.round(FULL.queries * scale), query);
  await writeLines(join(draft, "ads.txt"), "", ads, () => fields(world.category(random)).join(" "));
  renameSync(draft, folder);
}
