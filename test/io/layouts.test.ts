// Exports of the same kinds as fixtures/exports, in other languages and layouts.
import { describe, expect, test } from "vitest";
import { readKeywords } from "../../lib/index.js";
import { readQueries } from "../../lib/io/read/queries.js";
import { ads, collect, file, textsOf } from "./helpers.js";

const jsonl = (...records) =>
  ads(file("a.jsonl", records.map((record) => JSON.stringify(record)).join("\n")));
const json = (value) => ads(file("a.json", JSON.stringify(value, null, 1)));
async function queries(source, options?) {
  const batches = await collect(readQueries(source, options));
  return batches.flatMap((batch) => textsOf(batch).map((text, i) => `${text}=${batch.counts?.[i] ?? 1}`));
}

describe.each([
  [
    "Informe de términos de búsqueda",
    "Término de búsqueda;Tipo de concordancia;Campaña;Clics;Impresiones",
    "Total: Cuenta",
  ],
  [
    "Rapport sur les termes de recherche",
    "Terme de recherche;Type de correspondance;Campagne;Clics;Impr.",
    "Total\u00a0: compte",
  ],
  [
    "Report termini di ricerca",
    "TERMINE DI RICERCA;Tipo di corrispondenza;Campagna;Clic;Impressioni",
    "Totale: altri termini",
  ],
  [
    "Relatório de termos de pesquisa",
    "Termo de pesquisa;Tipo de corresp.;Campanha;Cliques;Impressoes",
    "Total: Conta",
  ],
  ["Zoektermenrapport", "Zoekterm;Zoektype;Campagne;Klikken;Vertoningen", "Totaal: Account"],
  ["Raport haseł", "Wyszukiwane hasło;Typ dopasowania;Kampania;Kliknięcia;Wyświetlenia", "Łącznie: Konto"],
  ["Arama terimleri raporu", "ARAMA TERİMİ;Eşleme türü;Kampanya;TIKLAMALAR;Gösterimler", "Toplam: Hesap"],
  [
    "Отчет о поисковых запросах",
    "Поисковый запрос;Тип соответствия;Кампания;Клики;Показы",
    "Итого (Аккаунт)",
  ],
  ["検索語句レポート", "検索語句;マッチタイプ;キャンペーン;クリック数;表示回数", "合計: アカウント"],
  ["搜索字词报告", "搜索字词;匹配类型;广告系列;点击次数;展示次数", "总计：账号"],
  ["검색어 보고서", "검색어;검색 유형;캠페인;클릭수;노출수", "전체: 계정"],
])("%s", (title, header, total) => {
  const rows = ["hotel rooms;Broad;Spring;3;1.204", "total;Broad;Spring;1;9"];
  const report = (...lines) => [title, "2026-03-01 - 2026-03-07", header, ...lines].join("\r\n");
  test.each(["a.csv", "standard input"])("is read from %s, with its total at either end", async (name) => {
    for (const text of [report(...rows, `${total}; --; --;9;2.000`), report(`${total};;;9;2.000`, ...rows)]) {
      expect(await ads(file(name, text))).toEqual(["hotel rooms", "total"]);
      expect(await queries(file(name, text))).toEqual(["hotel rooms=1204", "total=9"]);
    }
  });
});

test.each([
  [
    "Google Ads in German",
    "Kampagne,Anzeigentitel 2,Anzeigentitel 1,Textzeile 1,Pfad 1,Finale URL\nA,b,a,c,x,d.de",
    ["a b|c|d.de"],
  ],
  ["Google Ads in Japanese", "広告 ID,広告見出し 1,説明文 1,最終ページ URL\n7,a,b,c.jp", ["7: a|b|c.jp"]],
  [
    "Microsoft in German",
    '"Suchanfrage","Klicks"\n"a","3"\n\n"©2026 Microsoft Corporation. Alle Rechte vorbehalten."',
    ["a"],
  ],
  ["Search Console in Spanish", "Consultas principales,Clics,Impresiones,CTR,Posición\na,1,2,50%,3", ["a"]],
  [
    "Meta in German",
    "Name der Anzeige,Ausgegebener Betrag (EUR),Primärer Text\n,30.5,\nA,10,a\nB,20.5,b",
    ["|a", "|b"],
  ],
  [
    "Meta's bulk file",
    "Ad ID,Ad Name,Title,Body,Link Description,Body Placement\n1,x,a,b,c,feed",
    ["1: a|b c"],
  ],
  [
    "the Ad Library's lists",
    'ad_archive_id,ad_creative_bodies,ad_creative_link_titles\n1,"[\'b\', ""c\'s""]",[\'a\']',
    ["1: a|b c's"],
  ],
  [
    "a query of the Google Ads API",
    "campaign.name,ad_group_criterion.keyword.text,metrics.clicks\nA,[a],1",
    ["a"],
  ],
  ["an ad with no text, first", "Ad ID,Body,Impressions\n,,5\n1,a,9\n2,b,1", ["", "1: |a", "2: |b"]],
  ["Microsoft's dashes", "Campaign,Ad ID,Ad title,Clicks\nA,1,a,3\nTotal,-,-,3", ["1: a"]],
  ["a filtered report's total", "Keyword,Clicks\na,5\nb,4\nTotal,90", ["a", "b"]],
  [
    "a headline like a total",
    "Headline,Description,Clicks\na,b,5\nTotal: Dog Food,,90\nc,d,1",
    ["a|b", "Total: Dog Food", "c|d"],
  ],
  ["names with a note", "Headline (ad settings),Body (ad settings)\na,b", ["a|b"]],
  ["comments above the header", "# Search terms\n# From: May\nSearch term,Users\na,1", ["a"]],
  ["a sorted Shopify export", "Handle, Title, Vendor\nx, a, v\ny, b, v\nx, , ", ["x: a|||v", "y: b|||v"]],
  ["Meta's total reach", "Ad name,Ad ID,Body,Reach\n,,,7\nA,1,a,4\nB,2,b,5", ["1: |a", "2: |b"]],
  [
    "a description that ends in a number",
    'id,title,description,price\n1,a,"Soft, warm\nPack of 12",9',
    ["1: a|Soft, warm Pack of 12"],
  ],
  [
    "a short row before a second header",
    "Keyword report\nKeyword,Clicks\na,3\nb,\nKeyword,Clicks\nc,2",
    ["a", "b", "c"],
  ],
  [
    "an ad like a total, with no campaign",
    "Campaign,Headline,Clicks\nA,a,50\n,Total: the oil,7\n,b,9",
    ["a", "Total: the oil", "b"],
  ],
  ["a sum below the rows", "Keyword,Clicks\na,5\nb,4\n,9", ["a", "b"]],
  ["a keyword that is no sum", "Keyword,Clicks\na,5\ntotal,90\nb,4", ["a", "total", "b"]],
  [
    "Shopify's new names",
    "Title,URL handle,Description,Option1 value,SKU\na,x,b,S,1\n,x,,M,2\na,x,,L,3\nc,y,,S,4",
    ["x: a|b", "y: c"],
  ],
  ["a handle outside Shopify", "Handle,Title\n@x,a\n@x,a", ["a", "a"]],
  [
    "WooCommerce in French",
    "ID,Type,UGS,Nom,Description courte,Description\n1,simple,x,a,b,c\\nd",
    ["1: a|b c d"],
  ],
  [
    "a text feed's structured title",
    'id\ttitle\tstructured_title\n1\t\ttrained_algorithmic_media:"a"',
    ["1: a"],
  ],
  [
    "one column with a row like a header",
    "title\nSEO | Ads | Links\nid\nb",
    ["SEO | Ads | Links", "id", "b"],
  ],
  ["one column below titles", "Keyword report\nMay 1, 2026\nKeyword\na", ["a"]],
  [
    "details above the header",
    "Account,Acme,,,\nTitle,May,,,\nKeyword,Campaign,Status,Clicks,Cost\na,A,On,1,2",
    ["a"],
  ],
  [
    "reports joined end to end",
    "Report\nMay\nKeyword,Clicks\na,1\n\ufeffReport\nJune\nKeyword,Clicks\nb,2",
    ["a", "b"],
  ],
  [
    "a cell of several lines",
    'id,title\n1,"Hello\nworld, again"\n2,"Save\n1,000 now"',
    ["1: Hello world, again", "2: Save 1,000 now"],
  ],
])("reads %s", async (_, text, expected) => {
  for (const size of [3, 4096]) expect(await ads(file("a.csv", text, size))).toEqual(expected);
});

test.each([
  "SEO Agency | Ads | Content | Links\ndog food\n",
  "dog food\ncars\nAds,Links\nshoes\n",
  "Name, cost and more\nred, blue\n",
])("keeps every line of the plain text %j", async (text) => {
  expect(await ads(file("a.txt", text))).toEqual(text.trim().split("\n"));
});

test.each([
  ["rows above the header", "1,dog food\n2,cars\nid,title\n3,shoes", "line 1 above it could be data"],
  ["a first row with a column's name", "1,title\n2,cars", "it could be data"],
  ["a list with a row like a header", "a\nb\nc\nd\ne\nAds,Links\nred, blue\nf\ng", "could be data"],
  ["stray quotes", 'id,title,note\n1,"Best pizza,x\n2,cars,y\n3,TV 55",z', "line 2: quotes here enclose"],
  ["stray quotes in one column", 'title\n"Best pizza\ncars\nTV 55"', "line 2: quotes here enclose"],
  [
    "joined files with other columns",
    "id,title\n1,a\ntitle,id\nb,2",
    "line 3: this looks like a second header",
  ],
  [
    "headlines in an unknown language",
    "Otsikko 1,Otsikko 2,Description\nSea view hotel,Book now,Order online today.",
    '"Otsikko 1"',
  ],
  ["only a known URL", "Mainos,Final URL\nSea view hotel,example.com", "name the columns with --column"],
  [
    "a keyword beside unknown search terms",
    "Hakutermi,Keyword,Clicks\ncheap seaside hotel,hotel,3",
    '"Hakutermi"',
  ],
  [
    "a report in another language, appended",
    "Search term,Clicks\na,1\nSuchbegriff,Klicks\nb,2",
    "line 3: this looks like a second header",
  ],
  ["only the ads' names", "Ad name,Ad ID,Impressions\nVideo A,1,5", "name one with --column"],
])("stops at %s", async (_, text, message) => {
  for (const size of [3, 4096]) await expect(ads(file("a.csv", text, size))).rejects.toThrow(message);
});

test("a log's messages name its own options, which choose its columns", async () => {
  const text = "Haku,Ryhmä,Kerrat\nspa day,foo bar,7";
  await expect(queries(file("q.csv", text))).rejects.toThrow("--query-column");
  expect(await queries(file("q.csv", text), { columns: ["haku"], countColumn: "kerrat" })).toEqual([
    "spa day=7",
  ]);
});

test("a log's missing counts are 1, and its missing queries none", async () => {
  const text = "Query,Volume\na,N/A\nb,-\nc,#NV\n(not provided),90";
  expect(await queries(file("q.csv", text))).toEqual(["a=1", "b=1", "c=1"]);
});

test.each(["Last 28 days Impressions", "Summe von Impressionen", "Event count"])(
  "a log is weighted by %s",
  async (name) => {
    const text = `Query,Word count,${name}\na,1,7\nb,1,2\nGrand Total,2,9`;
    expect(await queries(file("q.csv", text))).toEqual(["a=7", "b=2"]);
  },
);

test("a log's unknown header is no query", async () => {
  await expect(queries(file("q.csv", "Dotaz,Zobr.\na,7\nb,2"))).rejects.toThrow(
    'its columns are "Dotaz", "Zobr."',
  );
});

test.each([
  ["k.csv", "Keyword,Headline 1,Description\n[dog food],Acme,Ask Jo"],
  ["k.txt", "+dog +food"],
])("the keywords of %s are not the ads beside them, and have no marks", async (name, text) => {
  expect(await collect(readKeywords(file(name, text)))).toEqual([["dog food"]]);
});

describe("records", () => {
  const mixed = [
    [{ id: 1, name: "a" }, "1: a"],
    [{ sku: "x", title: "b", name: "internal" }, "x: b"],
    [{ query: "c" }, "c"],
    [{ ad_id: "6", title: "", items: [] }, "6: "],
    [{ id: 7, name: "501", categories: [{ id: 9, name: "Jeans" }] }, "7: 501"],
    [{ text: "d", description: "e" }, "d|e"],
    [{ id: 2, blurb: "f" }, "2: f"],
    [{ id: 3, title: null, colour: "Red" }, "3: "],
    [{ id: 8, title: null, brand: "Acme" }, "8: |||Acme"],
    [{ id: 4, name: "Promo v2", creative: { id: "9", body: "g" } }, "4: |g"],
    [{ id: 5, title: "h", categories: [{ id: 1, name: "Pets" }], items: [{ name: "part" }] }, "5: h"],
  ];
  test("each is read as it would be alone, in any order", async () => {
    for (let turn = 0; turn < mixed.length; turn++) {
      const rotated = [...mixed.slice(turn), ...mixed.slice(0, turn)];
      const records = rotated.map(([record]) => record);
      const text = records.map((record) => JSON.stringify(record)).join("\n");
      for (const found of [ads(file("a.jsonl", text, 9)), jsonl(...records), json(records)])
        expect(await found).toEqual(rotated.map(([, expected]) => expected));
    }
  });

  test("one ad with lists is no data frame", async () => {
    expect(await json({ headlines: ["a", "b"], descriptions: ["c", "d"] })).toEqual(["a b|c d"]);
  });

  test("one with several unknown texts stops the reader, whatever the others have", async () => {
    await expect(jsonl({ title: "a" }, { slogan: "cheap cars", cta: "Buy now" })).rejects.toThrow(
      '"slogan", "cta"',
    );
  });

  test.each([10, 40_000])("lists of %i give the same records, in order", async (length) => {
    const many = Array.from({ length }, (_, i) => ({ title: `item number ${i}` }));
    expect(await json({ data: [{ title: "a" }], included: many })).toEqual(["a"]);
    expect(await json({ results: [{ title: "a" }], items: many })).toEqual([
      "a",
      ...many.map(({ title }) => title),
    ]);
  });

  test("a chosen field may come late", async () => {
    const text = `${'{"id":1}\n'.repeat(20_000)}{"id":2,"x":"a"}`;
    expect((await ads(file("a.jsonl", text), { columns: ["x"] })).slice(-2)).toEqual(["1: ", "2: a"]);
  });

  const list = [{ title: "a" }, { title: "b" }];
  test.each([
    ["a feed with a title of its own", { title: "My shop", items: list }],
    ["a page with a cursor", { data: list, paging: { next: "https://example.com" } }],
    ["pandas' columns", { price: { 0: 1, 1: 2 }, title: { 0: "a", 1: "b" } }],
    ["pandas' index", { 0: list[0], 1: list[1] }],
    ["pandas' split", { columns: ["title"], index: [0, 1], data: [["a"], ["b"]] }],
    ["a list for each column", { text: ["a", "b"], label: [0, 1] }],
    [
      "a stream with a summary",
      [
        { results: list, fieldMask: "x" },
        { summaryRow: {}, fieldMask: "x" },
      ],
    ],
    ["a list under any name", { creatives: list }],
    ["the products beside the categories", { categories: [{ name: "x" }], products: list }],
    ["GraphQL", { data: { products: { edges: list.map((node) => ({ node })) } } }],
    [
      "pages, one of them empty",
      [{ results: [list[0]] }, { results: [], next: null }, { results: [list[1]] }],
    ],
  ])("reads %s", async (_, value) => {
    expect(await json(value)).toEqual(["a", "b"]);
    expect(await ads(file("a.json", JSON.stringify(value)))).toEqual(["a", "b"]);
  });

  test.each([
    (results) => ({ results }),
    (results) => [{ results }, { results: [] }],
    (results) => ({ data: { items: results }, more: [] }),
  ])("streams a list past the size of a row, case %#", async (wrap) => {
    const titles = Array.from({ length: 6000 }, (_, i) => `${i}${"x".repeat(900)}`);
    expect(await json(wrap(titles.map((title) => ({ title }))))).toEqual(titles);
  });

  test.each([
    [
      { creative: { object_story_spec: { link_data: { name: "a", message: "b", link: "c.com" } } } },
      "a|b|c.com",
    ],
    [{ name: "x", asset_feed_spec: { titles: [{ text: "a" }], bodies: [{ text: "b" }] } }, "a|b"],
    [
      { id: "1", ad_creative_bodies: ["b"], ad_creative_link_titles: ["a"], ad_snapshot_url: "x.com" },
      "1: a|b",
    ],
    [{ adGroupAd: { ad: { name: "x", expandedTextAd: { headlinePart1: "a", description2: "b" } } } }, "a|b"],
    [
      {
        adGroupAd: { ad: { responsiveDisplayAd: { longHeadline: { text: "a" } } } },
        campaign: { name: "x" },
      },
      "a",
    ],
    [{ name: "Mortgage Q4", body: "a" }, "|a"],
    [
      {
        creative: {
          object_story_spec: { link_data: { child_attachments: [{ name: "a", description: "b" }] } },
        },
      },
      "|a b",
    ],
    [{ segments: { productTitle: "a", productItemId: "p" } }, "p: a"],
    [{ title: "a", image: { title: "x", url: "x.com" }, seller: { description: "x" } }, "a"],
  ])("finds the text of %j", async (record, expected) => {
    expect(await jsonl(record)).toEqual([expected]);
  });
});
