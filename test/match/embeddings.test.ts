import { describe, expect, test } from "vitest";
import { range } from "../../lib/arrays.js";
import { openModel } from "../../lib/index.js";
import { Random } from "../../lib/random.js";
import { built } from "../helpers.js";
import { ADS, idsOf, tinyModel } from "./helpers.js";

const starter = openModel();
const PAGE = "Dog obedience training classes";
const UNRELATED = ["Cheap car insurance quotes", "Cloud accounting software", "Cellos and bows for sale"];

describe("matching by embeddings, in the starter model", async () => {
  const inventory = await starter.indexAds([
    ...UNRELATED,
    { id: "kibble", title: "Kibble for dogs and puppies" },
  ]);

  test("finds a related ad in another top-level branch, and no unrelated one", () => {
    const result = inventory.match(PAGE, { termWeight: 0 });
    expect(idsOf(result)).toEqual(["kibble"]);
    const [{ category, score, why }] = result.matches;
    expect(category.path[0]).not.toBe(result.categories[0].path[0]);
    expect(score).toBe(why.nearness);
    expect(inventory.match("Emergency plumber").reason).toBe("no-related-ads");
  });

  test("gives no meaning to placeholder text, in a page or in an ad", async () => {
    const filler = "Lorem ipsum dolor sit amet, dog";
    inventory.match(PAGE);
    expect(inventory.match(filler, { termWeight: 0, minScore: 0 }).matches).toEqual([]);
    expect((await starter.indexAds([filler])).match("dog", { termWeight: 0, minScore: 0 }).matches).toEqual(
      [],
    );
  });

  test("does not bring a blocked ad back", () => {
    const [{ category }] = inventory.match(PAGE).matches;
    expect(idsOf(inventory.match(PAGE, { block: [category.id] }))).not.toContain("kibble");
  });

  test("reranks the best of many ads, and as many as are asked for", async () => {
    const many = await starter.indexAds([
      ...Array(100).fill(UNRELATED).flat(),
      ...Array(90).fill("Dog food"),
    ]);
    const { matches } = many.match(PAGE, { top: 90 });
    expect(matches).toHaveLength(90);
    expect(matches).toEqual(many.match(PAGE, { top: 90, exact: true }).matches);
  });

  test("leaves its embeddings behind when the inventory goes to a model with no vectors", async () => {
    const other = await openModel(await tinyModel()).indexAds(inventory.share());
    expect(inventory.share().index.embeddings).toBeDefined();
    expect(other.share().index.embeddings).toBeUndefined();
  });
});

test("a model trained on many documents keeps no embeddings of ads", async () => {
  // Near-duplicates count as one document, so each is a random draw of words.
  const random = new Random(1);
  const word = () => String.fromCharCode(...range(7).map(() => 97 + random.below(26)));
  const docs = Array.from({ length: 1200 }, (_, i) => {
    const { id } = ADS[i % ADS.length];
    return { category: id, title: `${id} ${range(5).map(word).join(" ")}` };
  });
  const model = openModel(await built({ method: "auto", vectors: undefined, docs }));
  expect((await model.indexAds(ADS)).share().index.embeddings).toBeUndefined();
});
