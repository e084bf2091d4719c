import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commonPairs } from "../../lib/classify/linear/features/common-pairs.js";
import { ANALYZERS } from "../../lib/text/analyzer.js";
import { Lexicon } from "../../lib/text/lexicon.js";
import { ABSENT, PairTable } from "../../lib/text/pair-table.js";
import { joinFields, packTexts } from "../../lib/text/text-batch.js";
import { FIELD_END } from "../../lib/text/tokenizer.js";

function scan(lexicon, batch, index = 0) {
  const count = lexicon.tokenizer.scan(batch, index);
  return Array.from(lexicon.tokenizer.tokens.subarray(0, count), (token) =>
    token === FIELD_END ? "|" : lexicon.words[token],
  );
}

const wordsOf = (analyzer, text) => scan(new Lexicon(analyzer), packTexts([text]));

describe("the plain analyzer", () => {
  test.each([
    ["Free Wi-Fi, 24/7!", ["free", "wi", "fi", "24", "7"]],
    ["the under_score", ["the", "under", "score"]],
    ["CAFÉ—cafe\u0301", ["café", "café"]],
    ["Москва’s हिन्दी", ["москва", "s", "हिन्दी"]],
    ["constructor __proto__", ["constructor", "proto"]],
    ["🏨hotel🏨", ["hotel"]],
    ["", []],
  ])("reads %j", (text, words) => expect(wordsOf("plain", text)).toEqual(words));
});

describe("the english analyzer", () => {
  test.each([
    ["The hotels of Paris", ["hotels", "paris"]],
    ["ＨＯＴＥＬ Café", ["hotel", "cafe"]],
    ["Acme™ men’s ﬁt", ["acme", "men", "fit"]],
    ["in\u00adsurance", ["insurance"]],
    ["https://www.shop.com/shoes.html", ["shop", "shoes"]],
    ["can opener", ["can", "opener"]],
    ["東京ホテル", ["東京", "ホテル"]],
  ])("reads %j", (text, words) => expect(wordsOf("english", text)).toEqual(words));

  test("gives forms of a word one term, spelt as the commonest", () => {
    const lexicon = new Lexicon("english");
    lexicon.addTexts(packTexts(["running runs Runs a380s"]));
    expect(lexicon.terms).toEqual(["run", "a380s"]);
    expect(lexicon.spellings()).toEqual(["runs", "a380s"]);
  });
});

describe("the tokenizer", () => {
  test("marks the ends of fields, empty ones too", () => {
    expect(wordsOf("plain", joinFields({ title: "a b", url: "c" }))).toEqual(["a", "b", "|", "|", "c"]);
  });

  test.each(["plain", "english"])(
    "finds in bytes the words that the %s analyzer finds in strings",
    (analyzer) => {
      const lexicon = new Lexicon(analyzer, []);
      const letters = fc.constantFrom(..."abAB09 .-_\n\téÉßЖж’ｈ中🏨\u0301\u00a0\ud800");
      const texts = fc.array(fc.string({ unit: letters, maxLength: 30 }), { minLength: 1, maxLength: 5 });
      fc.assert(
        fc.property(texts, (strings) => {
          const batch = packTexts(strings);
          for (const [i, text] of strings.entries())
            expect(scan(lexicon, batch, i)).toEqual(ANALYZERS[analyzer].words(text));
        }),
        { seed: 3, numRuns: 500 },
      );
    },
  );

  test("tells apart long words that differ in one letter, in any case and at any offset", () => {
    const lexicon = new Lexicon("plain", []);
    const word = fc
      .tuple(fc.integer({ min: 1, max: 40 }), fc.nat(39), fc.constantFrom(..."bB7é"))
      .map(([length, at, letter]) => "a".repeat(length).replace(new RegExp(`(?<=^.{${at}}).`), letter));
    fc.assert(
      fc.property(fc.array(fc.array(word), { minLength: 1 }), (texts) => {
        const batch = packTexts(texts.map((words) => words.join(" ")));
        for (const [i, words] of texts.entries())
          expect(scan(lexicon, batch, i)).toEqual(words.map((written) => written.toLowerCase()));
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  test("splits at every ASCII character but letters and digits", () => {
    const characters = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
    const joiners = characters.filter((character) => wordsOf("plain", `x${character}y`).length === 1);
    expect(joiners.join("")).toBe(characters.join("").replace(/[^0-9a-z]/gi, ""));
  });

  test("tells 400,000 words apart, more than it can remember", () => {
    const words = Array.from({ length: 400_000 }, (_, i) => i.toString(36) + (i % 2 ? "é" : ""));
    const lexicon = new Lexicon("plain");
    const batch = packTexts([words.join(" ")]);
    expect(scan(lexicon, batch).join()).toBe(words.join());
    expect(scan(lexicon, batch).join()).toBe(words.join());
  });

  test("has room for one character that stands for many words", () => {
    expect(wordsOf("english", "ﷺ ".repeat(2000))).toHaveLength(8000);
  });
});

test("a pair table holds what a Map would", () => {
  const key = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.integer());
  fc.assert(
    fc.property(fc.array(fc.tuple(key, key, fc.nat(1000)), { maxLength: 300, size: "max" }), (entries) => {
      const table = new PairTable();
      const map = new Map();
      for (const [first, second, value] of entries) {
        expect(table.get(first, second)).toBe(map.get(`${first} ${second}`) ?? ABSENT);
        table.set(first, second, value);
        map.set(`${first} ${second}`, value);
      }
      expect(table.size).toBe(map.size);
    }),
    { seed: 4, numRuns: 50 },
  );
});

test("common pairs are counted within fields", () => {
  const texts = packTexts(["a b c", "a b", joinFields({ title: "c a b", description: "c" }), "c a"]);
  const lexicon = new Lexicon("plain");
  lexicon.addTexts(texts);
  const pairs = commonPairs(lexicon.finish(), texts, 2);
  expect(
    pairs.map(([first, second, count]) => `${lexicon.terms[first]} ${lexicon.terms[second]} ${count}`),
  ).toEqual(["a b 3", "c a 2"]);
});
