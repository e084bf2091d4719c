import { describe, expect, it, onTestFinished, vi } from "vitest";
import { wordKeys } from "../../lib/suggest/tokens.js";
import { ANALYZERS, normalize } from "../../lib/text/analyzer.js";
import { fewStopWords, stopWords } from "../../lib/text/stop-words.js";
import { opened, pathOf, scratch } from "../helpers.js";

/** A model of eight documents for each category: every text, with each of the endings. */
function modelOf(analyzer, texts: Record<string, string[]>, endings: string[]) {
  const rows = Object.entries(texts).flatMap(([category, titles]) =>
    titles.flatMap((title) => endings.map((ending) => `${category}\t${title}\t${ending}`)),
  );
  const docs = scratch("docs.tsv", ["category\ttitle\tdescription", ...rows].join("\n"));
  return opened({ docs, analyzer, method: "auto" });
}

const keywordsOf = (model, keyword) =>
  model.suggest(keyword, { top: 50, flat: true }).senses.flatMap((it) => it.keywords.map(({ text }) => text));
const contentOf = (model, category) => model.concept(category, { top: 200 }).content.map(({ text }) => text);

describe("the standard analyzer", () => {
  it.each([
    ["ＨＯＴＥＬ Cafe\u0301", ["hotel", "café"]],
    ["Acme™ Ver\u00adsicherung", ["acme", "versicherung"]],
    ["Schön, schon größer", ["schön", "schon", "größer"]],
    ["東京ﾎﾃﾙの予約", ["東京", "ホテル", "の", "予約"]],
    ["น้ำดื่มราคาถูก", ["น้ำ", "ดื่ม", "ราคา", "ถูก"]],
  ])("reads %j", (text, words) => expect(ANALYZERS.standard.words(text)).toEqual(words));

  it("stems nothing, and stops only the parts of URLs", () => {
    expect(ANALYZERS.standard.term("reisepass")).toBe("reisepass");
    expect(ANALYZERS.standard.term("kurses")).toBe("kurses");
    for (const list of [stopWords("standard"), fewStopWords("standard")]) {
      expect(list).toContain("www");
      expect(list).not.toContain("an");
    }
  });
});

describe("normalisation, whose time is quadratic in a run of marks,", () => {
  it.each([
    ["of mixed classes", "\u0301\u0316"],
    ["past the BMP", "\u{1d185}\u{1d17b}"],
    ["between characters that are dropped", "\u0301\u00ad\u0316™"],
    ["that are letters until they decompose", "\u0301\uff9e"],
  ])("is never given a long run %s", (_, marks) => {
    const spy = vi.spyOn(String.prototype, "normalize");
    onTestFinished(() => spy.mockRestore());
    const text = `я${marks.repeat(200)} hotel`;
    for (const analyzer of Object.values(ANALYZERS)) {
      expect(analyzer.words(text).at(-1)).toBe("hotel");
      expect(wordKeys(text, analyzer).at(-1)).toBe("hotel");
    }
    const runs = spy.mock.contexts.flatMap(
      (given) =>
        given
          .split("\u034f")
          .join(" ")
          .match(/[\p{M}\uff9e]+/gu) ?? [],
    );
    expect(Math.max(...runs.map((run) => [...run].length))).toBe(30);
  });

  it("breaks the runs of every character that it could reorder", () => {
    // U+0345 has the highest combining class, and U+0334 the lowest.
    const isNonStarter = (one) =>
      [`\u0345${one}`, `${one}\u0334`].some((two) => two.normalize("NFD") !== two);
    const characters = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code));
    const reordered = characters.filter((one) => isNonStarter([...one.normalize("NFKD")][0]));
    expect(reordered.length).toBeGreaterThan(900);
    expect(reordered.filter((one) => !normalize(one.repeat(31), "NFKD").includes("\u034f"))).toEqual([]);
  });

  it.each(["NFC", "NFD", "NFKC", "NFKD"])("is plain %s for runs of up to 30", (form) => {
    const text = `Tiếng Việt, שָׁלוֹם, བསྒྲུབས, ｶﾞｲﾄﾞ, a${"\u0301\u0316".repeat(15)} `.repeat(3);
    expect(normalize(text, form)).toBe(text.normalize(form));
  });
});

it.each([
  ["letters", "я"],
  ["marks", "\u0301"],
])("a word of millions of %s is read", (_, character) => {
  const text = `a${character.repeat(6_000_000)} hotel`;
  expect(ANALYZERS.english.words(text).at(-1)).toBe("hotel");
  expect(wordKeys(text, ANALYZERS.english).at(-1)).toBe("hotel");
});

describe("German documents", async () => {
  const texts = {
    Küche: ["Kaffee, grüne Bohnen, Mühle", "Kaffee, grüne Bohnen", "Kurs, Kaffee", "Mühle, Sieb"],
    Reisen: ["Hotel, günstige Flüge", "günstige Flüge, Mietwagen", "Hotel, Strand", "Mietwagen, Strand"],
    Garten: ["Rasenmäher, Dünger", "Rosen, Dünger", "Rosen, Erde", "Rasenmäher, Erde"],
  };
  const endings = ["Jetzt bestellen.", "Jetzt bestellen. Siehe www.laden.de"];
  const model = await modelOf("standard", texts, endings);

  it("are classified", () => {
    expect(pathOf(model.classify("Günstige Flüge nach Rom"))).toBe("Reisen");
    expect(pathOf(model.classify("DÜNGER für Rosen"))).toBe("Garten");
  });

  it("give phrases with their umlauts", () => {
    expect(keywordsOf(model, "Kaffee")).toEqual(expect.arrayContaining(["grüne bohnen", "mühle"]));
  });

  it("lose boilerplate, fragments and addresses, which the published setting keeps", async () => {
    const published = contentOf(await modelOf("plain", texts, endings), "Küche");
    for (const noise of ["jetzt bestellen", "grüne", "www"]) {
      expect(published).toContain(noise);
      expect(contentOf(model, "Küche")).not.toContain(noise);
    }
  });

  it("get no English plurals: Kur is not the singular of Kurs", async () => {
    expect(model.suggest("Kur").matchedBy).not.toBe("phrase");
    expect((await modelOf("english", texts, endings)).suggest("Kur").matchedBy).toBe("phrase");
  });

  it("may have keywords that are function words in English", async () => {
    const drinks = await modelOf(
      "standard",
      { ...texts, Getränke: ["Most, Apfelsaft", "Most, Wein"] },
      endings,
    );
    expect(keywordsOf(drinks, "Apfelsaft")).toContain("most");
  });
});

describe("Japanese documents", async () => {
  const texts = {
    旅行: ["東京のホテルを予約", "ホテル、温泉旅館、航空券", "温泉旅館、ホテル", "京都の旅館を予約"],
    料理: ["寿司の作り方", "寿司、天ぷら、味噌汁", "簡単な料理のレシピ", "天ぷらのレシピ"],
    金融: ["住宅ローンの金利", "銀行、住宅ローン、保険", "保険の見直し", "銀行の金利を比較"],
  };
  const model = await modelOf("standard", texts, ["詳しくはこちら。", "今すぐ確認。"]);

  it("are classified by the words of a text without spaces", () => {
    expect(pathOf(model.classify("大阪で安いホテルを探す"))).toBe("旅行");
    expect(pathOf(model.classify("金利が低い銀行"))).toBe("金融");
  });

  it("give phrases of several words, written without spaces", () => {
    expect(model.suggest("ホテル").matchedBy).toBe("phrase");
    expect(keywordsOf(model, "ホテル")).toContain("温泉旅館");
    expect(keywordsOf(model, "ホテル")).not.toContain("の");
  });
});
