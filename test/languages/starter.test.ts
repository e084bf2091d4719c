import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readForeignTuningAds } from "../../bench/support/foreign-ads.js";
import { hasShared, pathOf, ROOT, rowsOf, run, shared, workspace } from "../helpers.js";
import { serving } from "../server/helpers.js";

const space = workspace();
const model = space.open();
const read = (ad, options?) => {
  const result = model.classify(ad, options);
  return [result.language, pathOf(result) ?? result.reason];
};

test.each([
  ["de", "Günstige Autoversicherung jetzt vergleichen", /Car Insurance/],
  ["es", "Zapatos de mujer con envío gratis", /Shoes/],
  ["fr", "Réservez l'hôtel de vos vacances à la mer", /^Travel/],
  ["it", "Crocchette per cani con consegna gratuita", /Dog|Pet/],
  ["pt", "Cartões de crédito sem anuidade", /Credit Card/],
  ["nl", "Tweedehands fietsen met garantie", /^Cars & Transport/],
  ["pl", "Kurtki damskie na zimę", /Apparel/],
  ["tr", "Kışlık ayakkabılarda büyük indirim", /Shoes/],
  ["ru", "Купите зимние шины со скидкой", /Tires/],
  ["id", "Pinjaman tanpa jaminan, cair hari ini", /Loan/],
  ["ja", "東京の格安ホテルを今すぐ予約", /Hotels/],
  ["zh", "舒适的运动鞋，限时优惠", /Shoes/],
  ["en", "Beach resort hotel", /^Travel/],
])("reads %s: %s", (language, ad, topic) => {
  expect(read(ad)).toEqual([language, expect.stringMatching(topic)]);
});

test.each([
  ["Turkish capitals", "kışlık ayakkabılarda büyük indirim", "KIŞLIK AYAKKABILARDA BÜYÜK İNDİRİM"],
  ["Traditional characters", "舒适的运动鞋，限时优惠", "舒適的運動鞋，限時優惠"],
  ["halfwidth katakana", "人気のレディースバッグ", "人気のﾚﾃﾞｨｰｽﾊﾞｯｸﾞ"],
  ["decomposed letters", "人気のレディースバッグ", "人気のレディースバッグ".normalize("NFD")],
  ["missing accents", "colchón y sofá con envío gratis", "colchon y sofa con envio gratis"],
  ["Russian capitals and ё", "свежий мёд с пасеки", "СВЕЖИЙ МЕД С ПАСЕКИ"],
])("%s change nothing", (_, usual, other) => {
  expect(model.classify(usual).categories).toHaveLength(1);
  expect(read(other)).toEqual(read(usual));
});

test.each([
  ["Wirksames Gift gegen Ratten und Mäuse", /Rodent/, "The perfect gift for mom", /^Gifts/],
  ["Du pain frais et croustillant, cuit chaque matin", /Bread|Bak/, "Fast relief from back pain", /Pain/],
  ["Burro fresco e panna dalla nostra fattoria", /^Groceries/, "Peluche de burro para niños", /Plush/],
  ["Offrez des fleurs, car elle les adore", /Flower|Flor/, "Used car for sale", /^Cars/],
])("a false friend goes by the language: %s", (one, topic, other, otherTopic) => {
  expect([read(one)[1], read(other)[1]]).toEqual([
    expect.stringMatching(topic),
    expect.stringMatching(otherTopic),
  ]);
});

test.each([
  ["Katzenkratzmöbel", "de", /Cat|Pet/],
  ["Motorradhelmtasche", "de", /Motorcycle/],
  ["hondenvoerbezorging", "nl", /Dog|Pet/],
])("the compound %s is split", (word, language, topic) => {
  expect(read(word, { language })[1]).toMatch(topic);
});

test.each([
  ["Big summer sale, order today: zapatillas deportivas", /Shoes/],
  ["Order with us today and save big on your next ホテル", /^Travel/],
  ["Die besten Angebote für 猫砂", /Cat|Pet|Litter/],
  ["Jetzt bei uns die neuen zapatillas kaufen", /Shoes/],
])("languages may be mixed: %s", (ad, topic) => {
  expect(read(ad)[1]).toMatch(topic);
});

test.each([
  ...["Gift cards", "Pain relief", "Die cast models", "Café latte", "Jalapeño poppers", "Hotel in Las Vegas"],
  ...["La Quinta Inn", "Zalando shoes", "Piñata for kids", "Per diem nurse jobs", "Men's hat", "Résumé help"],
  ...[
    "Dentist Longmont CO",
    "Crème brûlée torch for the kitchen",
    "autoscout24.de",
    "Los Angeles plumber",
    "Cheap flights to São Paulo",
  ],
])("%s is English", (ad) => {
  expect(model.classify(ad).language ?? "en").toBe("en");
});

describe("a language that is not read", () => {
  const ad = "Få hem veckans middagar och slipp handla, vi levererar till dörren";

  test("gets no category, and is named", () => {
    expect(read(ad)).toEqual(["sv", "unsupported-language"]);
    expect(read("여름 원피스 할인 판매")).toEqual(["ko", "unsupported-language"]);
  });

  test("may be settled by its advertiser or URL", () => {
    expect(read({ title: ad, url: "https://www.hellofresh.se" })).toEqual([
      "sv",
      expect.stringMatching(/Recipe Boxes/),
    ]);
    expect(read({ title: "여름 특가 지금 예약하세요", advertiser: "Marriott" })[1]).toMatch(/Hotels/);
  });

  test("is not settled by climbing the tree", () => {
    const unsure = "여름 특가 지금 만나보세요 Hilton Heineken";
    for (const minConfidence of [0, 0.55])
      expect(model.classify(unsure, { minConfidence }).reason).toBe("unsupported-language");
  });

  test("gives at most 5 of 100 ads a confidence of 0.5", () => {
    const results = model.classifyBatch(rowsOf(join(ROOT, "test/fixtures/unread-languages.tsv")));
    expect(results).toHaveLength(100);
    expect(results.filter(({ categories }) => categories[0]?.confidence >= 0.5).length).toBeLessThanOrEqual(
      5,
    );
  });
});

test("an explanation has the ad's own words", () => {
  const termsOf = (ad) => model.classify(ad, { explain: true }).explanation.terms.map(({ term }) => term);
  expect(termsOf("Günstige Autoversicherung")[0]).toBe("autoversicherung");
  expect(termsOf("舒適的運動鞋")[0]).toBe("運動鞋");
  expect(termsOf({ title: "Seguro de coche", description: "Pide precio" })[0]).toBe("seguro de coche");
});

test("`language` fixes the language, through each interface", async () => {
  expect(read("Gift", { language: "de-AT" })).toEqual(read("Gift", { language: "DE" }));
  expect(read("pain", { language: "fr" })).toEqual(["fr", expect.stringMatching(/Bread|Bak/)]);
  expect(read("Du pain frais", { language: "en" })).toEqual(["en", expect.not.stringMatching(/Bread|Bak/)]);
  expect(() => model.classify("pain", { language: "sv" })).toThrow(/language must be one of en, de/);
  const { stdout } = run(["classify", "--text", "pain", "--language", "fr", "--format", "csv"]);
  expect(stdout).toMatch(/,language\n.*(Bread|Bak).*,fr\n$/);
  const { body } = await (await serving({})).call("/v1/classify", { ads: ["pain"], language: "fr" });
  expect(body.results[0]).toMatchObject({
    language: "fr",
    categories: [{ path: model.classify("bread").categories[0].path }],
  });
});

test.each(["12345", "lorem ipsum dolor sit amet", "N/A"])("%s has no known word, and no language", (ad) => {
  expect(read(ad)).toEqual([undefined, "no-known-words"]);
});

test("the second opinion leaves a foreign ad's answer alone", async () => {
  const ads = readForeignTuningAds().filter(({ language }) => language === "pl");
  const results = await model.classifyBatchAsync(ads, { thorough: true });
  const foreign = (all) => all.filter(({ language }) => language !== "en");
  expect(foreign(results).length).toBeGreaterThan(90);
  expect(foreign(results)).toEqual(
    foreign(model.classifyBatch(ads)).map((own) => ({ ...own, secondOpinion: false })),
  );
});

test("an ad's answer does not depend on the ads before it", () => {
  const words = readForeignTuningAds().flatMap(({ description }) => description.split(" "));
  const text = fc
    .array(
      fc.oneof(
        fc.constantFrom(...words.filter((_, at) => at % 7 === 0)),
        fc.string({ unit: "grapheme", maxLength: 3 }),
      ),
      { maxLength: 8 },
    )
    .map((own) => own.join(" "));
  const ad = fc.record(
    { title: text, description: text, url: fc.constantFrom("nike.com", "zapatos.es/botas") },
    { requiredKeys: [] },
  );
  const other = space.open();
  const after = (own, before, last) => own.classifyBatch([before, before, last])[2];
  fc.assert(
    fc.property(ad, (last) => {
      expect(after(model, "Zapatos de mujer", last)).toEqual(after(other, "Beach hotel", last));
    }),
    { seed: 17, numRuns: 3000 },
  );
});

test.runIf(hasShared)("real and translated ads reach their floors", async () => {
  const taxonomy = shared("taxonomies/iab/Ad Product Taxonomy 2.0.tsv");
  const [translated, foreign] = ["translated", "foreign"].map((name) => rowsOf(shared(`ads/${name}.tsv`)));
  const evaluate = (rows) =>
    model.evaluate(
      rows.map((row) => ({ ...row, category: row.iab_id })),
      { taxonomy },
    );
  const hF = async (rows, ...codes) => (await evaluate(rows.filter(({ lang }) => codes.includes(lang)))).hF;
  const english = await hF(translated, "en");
  const shares = [];
  for (const code of model.info().languages.slice(1)) shares.push((await hF(translated, code)) / english);
  expect(shares).toHaveLength(12);
  expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.7);
  expect(shares.reduce((sum, share) => sum + share) / 12).toBeGreaterThanOrEqual(0.82);
  expect(await hF(foreign, "ja")).toBeGreaterThanOrEqual(0.45);
  expect(await hF(foreign, "es", "id", "pt")).toBeGreaterThanOrEqual(0.58);
  expect((await evaluate([...translated, ...foreign])).calibrationError).toBeLessThanOrEqual(0.07);
});
