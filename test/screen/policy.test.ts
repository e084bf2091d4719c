import { describe, expect, test } from "vitest";
import { readPolicy } from "../../lib/index.js";
import { opened, scratch } from "../helpers.js";
import { CASINO, CIGARS, judged, model, SOFA } from "./helpers.js";

const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

describe("what is blocked", () => {
  test("is all the flags, unless a list is given", () => {
    expect(judged(CIGARS)).toEqual(["block", "tobacco"]);
    expect(judged(CIGARS, { block: ["gambling"] })).toEqual(["allow"]);
    expect(judged(CIGARS, { bcat: ["IAB9-7"] })).toEqual(["allow"]);
    expect(judged(CIGARS, { block: [] })).toEqual(["allow"]);
    expect(judged(CIGARS, { badv: ["other.example"] })).toEqual(["block", "tobacco"]);
  });

  test.each([
    [{ block: [" Tobacco"] }, " Tobacco"],
    [{ block: ["Smoking & Vaping"] }, "Smoking & Vaping"],
    [{ block: ["cigars"] }, "cigars"],
    [{ block: ["IAB9-9"] }, "IAB9-9"],
    [{ block: ["1544"], cattax: 8 }, "1544"],
    [{ block: ["tobacco"], cattax: 8 }, "tobacco"],
    [{ bcat: ["iab9-9"] }, "iab9-9"],
    [{ bcat: ["IAB9"] }, "IAB9"],
    [{ bcat: ["1545"], cattax: 8 }, "1545"],
  ])("may be written as %j", (policy, topic) => {
    expect(judged(CIGARS, policy)).toEqual(["block", topic]);
    expect(judged(SOFA, policy)).toEqual(["allow"]);
  });

  test("includes a category's flag, but a part of the category does not", () => {
    const ad =
      "Hotel rooms from $89 with a pool, spa and free breakfast. Stay two nights and get $50 of casino slot play.";
    expect(model.classify(ad).categories[0].path[0]).toBe("Travel");
    for (const policy of [
      { bcat: ["IAB9-7"] },
      { bcat: ["1361"], cattax: 8 },
      { block: ["Betting & Prizes"] },
    ])
      expect(judged(ad, policy)[0]).toBe("block");
    expect(judged(ad, { block: ["Lotteries"] })).toEqual(["allow"]);
  });

  test("has the words of a category as its reason", () => {
    expect(model.screen(SOFA, { block: ["Home & Garden Goods"] }).reasons[0].words).toContain("sofa");
  });
});

describe("an entry that cannot be enforced is an error", () => {
  test.each([
    [{ bcat: ["IAB20-19"] }, /no category of the model maps to it/],
    [{ bcat: ["IAB99"] }, /has no such id/],
    [{ bcat: ["1002"] }, /iab-content-1.0 has no such id/],
    [{ bcat: ["179"], cattax: 7 }, /the model has ids for cattax 8, 1 only/],
    [{ block: ["gamblin"] }, /the flags are gambling/],
  ])("%j", (policy, message) => {
    expect(() => model.screen([], policy)).toThrow(refusal("UNKNOWN_CATEGORY", message));
  });

  test("as is the default, in a model with no flags", async () => {
    const own = await opened({
      docs: [
        { title: CIGARS, category: "Cigars" },
        { title: SOFA, category: "Sofas" },
      ],
    });
    expect(() => own.screen(SOFA)).toThrow(refusal("INVALID_OPTION", /has no flags/));
    expect(judged(CIGARS, { block: ["Cigars"] }, own)).toEqual(["block", "Cigars"]);
  });

  test.each([
    { blocks: ["alcohol"] },
    { block: "alcohol" },
    { badv: [5] },
    { badv: [""] },
    { badv: ["*.ru"] },
    { allow: ["facebook.com/lottery"] },
    { strictness: { alcohol: "high" } },
    { strictness: { wine: "strict" } },
    { strictness: "strict" },
    { thorough: true },
  ])("as is %j", (policy) => {
    expect(() => model.screen(SOFA, policy)).toThrow(expect.objectContaining({ code: "INVALID_OPTION" }));
  });
});

test("an ad that cannot be read gets a review, and one that names nothing is allowed", () => {
  expect(judged("")).toEqual(["review", "empty"]);
  expect(judged({ url: "https://www.nike.com", advertiser: "Nike" })).toEqual(["review", "empty"]);
  expect(judged("qzxv wjkq")).toEqual(["review", "no-known-words"]);
  expect(judged({ title: "여름 특가 지금 예약하세요", advertiser: "Marriott" })).toEqual([
    "review",
    "unsupported-language",
  ]);
  expect(judged({ advertiser: "draftkings.com" })).toEqual(["block", "gambling", "empty"]);
  const vague = "You won't believe what happened next";
  expect([model.classify(vague).reason, judged(vague)]).toEqual(["no-product", ["allow"]]);
});

test("strictness moves a flag's thresholds, and no other's", () => {
  const ads = [
    CIGARS,
    CASINO,
    SOFA,
    "Smooth, aged and full bodied",
    "Light up the night with us",
    "Roll your own style",
    "A fresh pouch for every pocket",
  ];
  const stopped = (level) =>
    model
      .screen(ads, { block: [], strictness: { tobacco: level } })
      .map(({ verdict }) => ["allow", "review", "block"].indexOf(verdict));
  const levels = ["off", "lenient", "normal", "strict"].map(stopped);
  expect(levels[0]).toEqual(ads.map(() => 0));
  for (const [at, level] of levels.slice(1).entries())
    expect(level.every((verdict, ad) => verdict >= levels[at][ad])).toBe(true);
  expect(levels[3]).not.toEqual(levels[1]);
  expect(judged(CASINO, { strictness: { tobacco: "off" } })).toEqual(["block", "gambling"]);
});

describe("advertisers and apps", () => {
  test.each([
    [{ title: SOFA, advertiser: ["a.example", "Sofas.example"] }, "block"],
    [{ title: SOFA, url: "https://shop.sofas.example:8443/x?y" }, "block"],
    [{ title: SOFA, advertiser: "Sofas Ltd" }, "block"],
    [{ title: SOFA, url: "https://my_shop.sofas.example?e=a@b.example" }, "block"],
    [{ title: SOFA, advertiser: "a.example,sofas.example" }, "block"],
    [`${SOFA} at www.sofas.example!`, "block"],
    [{ title: SOFA, url: "https://notsofas.example" }, "allow"],
    [{ title: SOFA, url: "https://sofas.example.other.example/sofas.example" }, "allow"],
    [{ title: `${SOFA}, cheaper than sofas.example`, advertiser: "rival.example" }, "allow"],
  ])("badv on %j", (ad, verdict) => {
    for (const entry of [
      "sofas.example",
      "https://www.SOFAS.example/",
      "*.sofas.example",
      "z.example, sofas.example",
    ])
      expect(model.screen(ad, { badv: [entry] }).verdict).toBe(verdict);
  });

  test("a name may have a comma", () => {
    expect(judged({ title: SOFA, advertiser: "Smith, Jones & Co" }, { badv: ["Smith, Jones & Co"] })).toEqual(
      ["block", "badv"],
    );
    expect(judged({ title: CIGARS, advertiser: "Puffs, Inc." }, { allow: ["Puffs, Inc."] })).toEqual([
      "allow",
    ]);
  });

  test("bapp goes by the bundle, or by a store's address", () => {
    const policy = { bapp: ["com.sofa.App", "id123456789"] };
    expect(model.screen({ title: SOFA, bundle: "com.sofa.app" }, policy).reasons).toEqual([
      { topic: "bapp", confidence: 1, words: ["com.sofa.app"] },
    ]);
    expect(judged({ title: SOFA, bundle: "123456789" }, policy)).toEqual(["block", "bapp"]);
    for (const url of [
      "https://play.google.com/store/apps/details?hl=en&id=com.sofa.app",
      "https://apps.apple.com/us/app/sofa/id123456789",
    ])
      expect(judged({ title: SOFA, url }, policy)).toEqual(["block", "bapp"]);
    expect(judged({ title: SOFA, bundle: "com.sofa.app2" }, policy)).toEqual(["allow"]);
  });

  test("an allowed advertiser passes, unless it is only mentioned, has company, or is blocked by name", () => {
    const allow = ["cigars.example"];
    expect(judged({ title: CIGARS, advertiser: "www.cigars.example" }, { allow })).toEqual(["allow"]);
    expect(judged({ url: "cigars.example/sale" }, { allow })).toEqual(["allow"]);
    for (const ad of [
      `${CIGARS} cigars.example`,
      { title: CIGARS, advertiser: ["cigars.example", "other.example"] },
      { title: CIGARS, advertiser: "cigars.example.other.example" },
      { title: CIGARS, advertiser: "cigars.test" },
      { title: CIGARS, advertiser: "cigars.example,other.example" },
      { title: CIGARS, url: "https://cigars.example@other.example" },
    ])
      expect(judged(ad, { allow })).toEqual(["block", "tobacco"]);
    expect(judged({ title: SOFA, advertiser: "cigars.example" }, { allow, badv: allow })[1]).toBe("badv");
  });
});

test("a policy's file may have a byte-order mark, but no unknown field", async () => {
  const policy = { bcat: ["IAB9-9"], cattax: 1 };
  expect(
    await readPolicy(scratch("p.json", Buffer.from(`\ufeff${JSON.stringify(policy)}`, "utf16le"))),
  ).toEqual(policy);
  for (const text of ['{"bcats":["IAB9-9"]}', '{"bcat":"IAB9-9"}', "[]", "null", "{"])
    await expect(readPolicy(scratch("p.json", text))).rejects.toThrow(
      refusal("BAD_INPUT", /p\.json is no policy/),
    );
});

test("match serves just what screen allows", async () => {
  const ads = [
    "Las Vegas hotel rooms with a pool",
    "Las Vegas casino hotel with poker and slots",
    { url: "hotels.example" },
  ];
  const inventory = await model.indexAds(ads);
  const served = (options) =>
    inventory
      .match("Where to stay: Las Vegas hotels", options)
      .matches.map(({ row }) => row)
      .sort();
  expect(served({})).toEqual([1, 2, 3]);
  expect(model.screen(ads, { block: ["gambling"] }).map(({ verdict }) => verdict)).toEqual([
    "allow",
    "block",
    "review",
  ]);
  expect(served({ block: ["gambling"] })).toEqual([1]);
  expect(served({ block: ["IAB9-7"], cattax: 1 })).toEqual([1]);
});
