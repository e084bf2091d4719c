import { describe, expect, it } from "vitest";
import { METHOD_NAMES } from "../../lib/classify/method.js";
import { docsOf } from "../corpora.js";
import { opened } from "../helpers.js";

const pathsOf = ({ categories }) => categories.map(({ path }) => path.join(" > "));

describe.each(METHOD_NAMES)("the %s method", (method) => {
  it("builds on one category", async () => {
    const model = await opened({
      method,
      docs: docsOf({ "Travel > Hotels": ["beach resort", "city hotel"] }),
    });
    expect(pathsOf(model.classify("beach resort"))).toEqual(["Travel > Hotels"]);
    expect(model.classify("qzxv").categories).toEqual([]);
  });

  it("builds on one document, or says why it cannot", async () => {
    const building = opened({ method, docs: docsOf({ Hotels: ["beach resort"] }) });
    if (method === "auto") expect(pathsOf((await building).classify("beach resort"))).toEqual(["Hotels"]);
    else await expect(building).rejects.toThrow(/needs two documents/);
  });

  it("predicts at uneven depths", async () => {
    const docs = docsOf({
      Pets: ["puppy kitten", "puppy leash", "kitten litter"],
      "Travel > Air > Long haul > Asia": ["tokyo flight", "seoul flight", "tokyo seoul"],
      "Travel > Hotels": ["beach resort", "spa resort", "beach spa"],
    });
    const model = await opened({ method, docs });
    expect(model.classifyBatch(docs).flatMap(pathsOf)).toEqual(docs.map(({ category }) => category));
  });

  it("learns from every label of a document", async () => {
    const docs = [
      { category: ["Sport > Golf", "Travel > Hotels"], title: "fairway lodge" },
      { category: ["Sport > Golf", "Travel > Hotels"], title: "fairway inn" },
      ...docsOf({
        "Sport > Tennis": ["racket net", "racket court"],
        "Travel > Air": ["flight gate", "flight seat"],
      }),
    ];
    const model = await opened({ method, docs });
    expect(pathsOf(model.classify("fairway lodge", { top: 2 })).sort()).toEqual([
      "Sport > Golf",
      "Travel > Hotels",
    ]);
  });
});
