import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compileDictionary } from "../../lib/build/languages/compile-dictionary.js";
import { Dictionary } from "../../lib/text/languages/dictionary.js";
import { readLanguages } from "../../lib/text/languages/language-files.js";
import { Translator } from "../../lib/text/languages/translator.js";
import { packTexts } from "../../lib/text/text-batch.js";
import { newFolder, pathOf, workspace } from "../helpers.js";

const space = workspace();
const taxonomyOf = (...names) => ({ categories: names.map((name) => ({ path: name.split(" > ") })) });
const pathsOf = (model, ...ads) => model.classifyBatch(ads).map(pathOf);

describe("a model of names alone", () => {
  test.each([undefined, false])("in English reads Spanish, with starter %s", async (starter) => {
    const model = await space.model({
      taxonomy: taxonomyOf("Footwear", "Insurance", "Pets"),
      starter,
      maxPhrase: 1,
    });
    expect(pathsOf(model, "Botas de piel para el invierno", "Comida para perros y gatos")).toEqual([
      "Footwear",
      "Pets",
    ]);
  });

  test("in German reads German and English, and keeps its names", async () => {
    const taxonomy = taxonomyOf("Mode > Schuhe", "Mode > Schmuck", "Versicherungen", "Haustiere", "Reisen");
    const model = await space.model({ taxonomy, maxPhrase: 1 });
    expect(
      pathsOf(model, "Warme Winterstiefel aus Leder", "Goldene Ohrringe für sie", "Dog food and cat toys"),
    ).toEqual(["Mode > Schuhe", "Mode > Schmuck", "Haustiere"]);
  });
});

test("labels in any language correct the starter, and get their labels", async () => {
  const docs = [
    { category: "Rivals > Spain", title: "Zapatos Brimbela, hechos a mano en Elche" },
    { category: "Rivals > Japan", title: "ポムリンチャの限定グッズを発売" },
    { category: "Rivals > Sweden", title: "Få hem veckans middagar och slipp handla" },
    { category: "Rivals > Korea", title: "여름 원피스 할인 판매" },
  ];
  const model = await space.model({ starter: true, docs, maxPhrase: 1 });
  expect(pathsOf(model, ...docs)).toEqual(docs.map(({ category }) => category));
  expect(pathOf(model.classify("Купите зимние шины"))).toMatch(/Tires/);
  expect(model.classify("Osta talvirenkaat nyt, ilmainen toimitus ja asennus").reason).toBe(
    "unsupported-language",
  );
});

describe("a user's own documents", () => {
  test.each([
    ["german", "Die schönsten Häuser für die Familie", "Reifen für den Winter kaufen", "Haus"],
    ["russian", "Лучшие квартиры для вашей семьи", "Зимние шины для машины", "квартиру"],
    ["polish", "Najlepsze mieszkania dla rodziny", "Opony zimowe do samochodu", "mieszkaniach"],
    ["turkish", "Aileniz için ışıklı daireler", "Arabanız için kış lastiği", "DAİRE"],
  ])("get the %s analyzer and its stems", async (analyzer, home, car, inflected) => {
    const notices = [];
    const docs = [
      { category: "Homes", title: home },
      { category: "Cars", title: car },
    ];
    const model = await space.model({ docs, method: "centroid", onNotice: (notice) => notices.push(notice) });
    expect([model.info().analyzer, pathOf(model.classify(inflected))]).toEqual([analyzer, "Homes"]);
    expect(notices).toContainEqual(expect.stringContaining(`the ${analyzer} analyzer`));
    expect(() => model.classify(home, { language: "de" })).toThrow(/needs a model that translates/);
    expect((await space.model({ docs, method: "centroid", analyzer: "standard" })).info().analyzer).toBe(
      "standard",
    );
  });

  test("get its stop words, at which no keyword starts or ends", async () => {
    const things = ["zapatos de cuero", "botas de montaña", "sandalias de playa", "zapatos de fiesta"];
    const docs = ["Compra los", "Ya tenemos", "Descubre nuestros", "Oferta en", "Para ti:"].flatMap(
      (opening, at) =>
        things.flatMap((thing) => [
          {
            category: "Calzado",
            title: `${opening} ${thing} ${["para el verano", "con envío", "en la tienda"][at % 3]}`,
          },
          { category: "Viajes", title: `${opening} vuelos a la costa con el hotel ${at}` },
        ]),
    );
    const model = await space.model({ docs });
    const keywords = model
      .suggest("zapatos")
      .senses.flatMap((sense) => sense.keywords.map(({ text }) => text));
    expect(keywords).toContain("zapatos de cuero");
    expect(
      keywords.filter((text) => /^(de|para|con|en|el|la|los) | (de|para|con|en|el|la|los)$/.test(text)),
    ).toEqual([]);
    expect(model.classify("para el de la").categories).toEqual([]);
  });
});

describe("a language file", () => {
  function translatorOf(files) {
    const folder = newFolder();
    mkdirSync(join(folder, "tail"));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const english = { functionWords: ["the"], plain: ["shoes"], others: [] };
    const translator = new Translator(new Dictionary(compileDictionary(readLanguages(folder), english)));
    return (text) => translator.translate(packTexts([text]), 0) && translator.text();
  }
  const SWEDISH =
    "@language sv\n@stemmer swedish\n@letters åäö\n@compounds\n-: och, för\ndog: hund\nfood: foder\nhot dog: varm korv\n";

  test("is all that a new language needs", () => {
    const translate = translatorOf({ "sv.txt": SWEDISH });
    expect(translate("Foder för hundarna och varm korv")).toBe("food dog hot dog");
    expect(translate("och hundfoder")).toBe("dog food");
    expect(translate("the shoes")).toBe(false);
  });

  test("may be saved on Windows, and wins over the tail", () => {
    const tail = "@language sv\nhound: hundar\ncat: katt";
    const translate = translatorOf({
      "sv.txt": `\ufeff${SWEDISH.replaceAll("\n", "\r\n")}`,
      "tail/more.txt": tail,
    });
    expect(translate("hundar och katt")).toBe("dog cat");
  });

  test.each([
    ["dog: hund", /line 1: @language must come first/],
    ["@language sv\ndog hund", /line 2: expected "meaning: word, word"/],
    ["@language sv\n@stemmer klingon", /no stemmer klingon/],
    ["@language Swedish", /ISO 639/],
  ])("with %j is refused", (text, message) => {
    expect(() => translatorOf({ "sv.txt": text })).toThrow(message);
  });
});
