import { describe, expect, test } from "vitest";
import { textOfAd } from "../../lib/io/read/ad-objects.js";
import { run, scratch } from "../helpers.js";
import { BID_RESPONSE, BID_VERDICTS, CIGARS, judged, model, SOFA, verdictsOf } from "./helpers.js";

const read = (adm) => textOfAd({ adm }).split("\x1f");
const lines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("a bid's markup", () => {
  test("in HTML gives its text, alt texts and landing page, and no code", () => {
    const html = `<style>p{color:wine}</style><script>document.write("<b>casino</b>")</script>
      <a href="https://click.example/c?id=1&amp;adurl=https%3A%2F%2Fsofas.example%2Fsale"><img alt="Velvet &amp; oak" src="beer.png">
      <p>So<b>fa</b> sale</p><p>Ends soon</p></a><img alt="AdChoices"><iframe srcdoc="&lt;p&gt;Free delivery"></iframe>`;
    expect(read(html)).toEqual([
      "",
      "Velvet & oak Sofa sale Ends soon Free delivery",
      "https://sofas.example/sale https://click.example/c?id=1&adurl=",
    ]);
    expect(read(encodeURIComponent(html))).toEqual(read(html));
  });

  test("in VAST gives its title, description, companions and click-through", () => {
    const vast = `<VAST version="3.0"><Ad><InLine><AdSystem>Poker DSP</AdSystem><AdTitle>Oak &amp; ash</AdTitle>
      <Description><![CDATA[Solid tables]]></Description><Impression><![CDATA[https://t.example/i]]></Impression>
      <ClickThrough> <![CDATA[https://tables.example/]]> </ClickThrough><MediaFile>https://cdn.example/v.mp4</MediaFile>
      <HTMLResource><![CDATA[<p>Made to order</p>]]></HTMLResource><AltText>Dining</AltText></InLine></Ad></VAST>`;
    expect(read(vast)).toEqual(["Oak & ash", "Solid tables Made to order Dining", "https://tables.example/"]);
  });

  test("as a native response gives its assets, wrapped or not, as text or as an object", () => {
    const data = (type, value) => ({ data: { type, value } });
    const native = {
      link: { url: "https://tables.example" },
      assets: [
        { title: { text: "Oak tables" } },
        data(2, "Made to order"),
        data(3, "4.5"),
        data(1, "Oakly"),
        { img: { url: "a.png" } },
        null,
      ],
    };
    for (const adm of [native, { native }].flatMap((own) => [own, JSON.stringify(own)]))
      expect(read(adm)).toEqual(["Oak tables", "Made to order Oakly", "https://tables.example"]);
  });

  test.each([
    '<script src="https://ads.example/tag.js"></script>',
    '{"native":',
    '<a href="https://x.example"><img src="a.png" alt="Click here"></a>',
    "<title>Untitled Document</title><script src=a.js></script><noscript>Please enable JavaScript.</noscript>",
    "<video src=a.mp4>Your browser does not support the video tag.</video>",
    "<VAST><AdTitle>In-Stream Video 30s</AdTitle><AltText>Learn more</AltText></VAST>",
    btoa(`<p>${CIGARS}</p>`.repeat(3)),
    "",
    null,
    5,
    "<VAST><Ad><Wrapper/></Ad></VAST>",
  ])("with no words, as %j, gets a review", (adm) =>
    expect(judged({ adm, adomain: ["sofas.example"] })).toEqual(["review", "empty"]),
  );

  test("cannot pass itself off as an allowed advertiser", () => {
    const policy = { allow: ["good.example"] };
    for (const adm of [
      `${CIGARS}\x1f\x1f\x1fgood.example\x1f`,
      `<a href="https://good.example">${CIGARS}</a>`,
    ])
      expect(model.screen({ adm, adomain: ["bad.example"] }, policy).verdict).toBe("block");
  });

  test.each([
    `${"<!-- a -->".repeat(60)}<p>${CIGARS}`,
    `{{CLICK}}<input type="button" value="${CIGARS}">`,
    `<!DOCTYPE VAST><!-- a --><VAST><AdTitle>${CIGARS}</AdTitle></VAST>`,
    `<a href="https://x.example/${"a".repeat(1e7)}">${CIGARS}</a>`,
  ])("is read whatever stands before it, %#", (adm) => {
    expect(judged({ adm })).toEqual(["block", "tobacco"]);
  });

  test("is read beside a title, whatever the other rows have", () => {
    const adm = `<img alt="${CIGARS}">`;
    const bids = [
      { adm },
      { adm, title: "Running shoes" },
      { title: SOFA },
      { adm_native: { assets: [{ title: { text: CIGARS } }] } },
    ];
    const file = scratch("bids.jsonl", bids.map((bid) => JSON.stringify(bid)).join("\n"));
    expect(model.screen(bids).map(({ verdict }) => verdict)).toEqual(["block", "block", "allow", "block"]);
    expect(lines(run(["screen", file]).stdout)).toEqual(model.screen(bids));
  });

  test.each([
    "https://rival.example/?ref=https://news.example",
    "//rival.example/",
    "[CLICK]https%3A%2F%2Frival.example",
    "https://play.google.com/store/apps/details?hl=en&id=com.rival.app",
  ])("is listed by any address in its link, as in %s", (href) => {
    const policy = { badv: ["rival.example"], bapp: ["com.rival.app"], allow: ["news.example"] };
    expect(judged({ adm: `<a href="${href}">${SOFA}</a>` }, policy)[0]).toBe("block");
  });

  test("may nest without end", () => {
    for (const adm of [
      `${"<div>".repeat(100_000)}${CIGARS}`,
      `<VAST>${"<Ad>".repeat(100_000)}<AdTitle>${CIGARS}`,
    ])
      expect(judged({ adm })).toEqual(["block", "tobacco"]);
  });
});

describe("each bid is a row", () => {
  const noBid = { id: "request-2", nbr: 2 };

  test("in the library", async () => {
    expect(verdictsOf(model.screen(BID_RESPONSE))).toEqual(BID_VERDICTS);
    expect(verdictsOf(await model.screenAsync([noBid, BID_RESPONSE]))).toEqual(BID_VERDICTS);
    const ids = BID_VERDICTS.map(([, id]) => id);
    expect(model.classifyBatch(BID_RESPONSE).map(({ id }) => id)).toEqual(ids);
    const streamed = [];
    for await (const { id } of model.classifyStream(new Set([BID_RESPONSE, noBid]))) streamed.push(id);
    expect(streamed).toEqual(ids);
  });

  test.each([
    ["one.json", JSON.stringify(BID_RESPONSE)],
    ["indented.json", JSON.stringify(BID_RESPONSE, null, 2)],
    ["list.json", JSON.stringify([noBid, BID_RESPONSE])],
    [
      "log.jsonl",
      [noBid, BID_RESPONSE, { id: "3", seatbid: [] }, { id: "4", cur: "USD" }]
        .map((own) => JSON.stringify(own))
        .join("\n"),
    ],
  ])("in %s", (name, text) => {
    expect(lines(run(["screen", scratch(name, text)]).stdout)).toEqual(model.screen(BID_RESPONSE));
  });

  test("in a table of bids", () => {
    const csv = `ID;ADM;adomain;bundle\n1;"<p>${SOFA}</p>";sofas.example;\n2;<p>${SOFA}</p>;;com.sofa.app\n3;<p>${SOFA}</p>;;\n`;
    const policy = scratch("p.json", '{"badv":["sofas.example"],"bapp":["com.sofa.app"]}');
    const results = lines(run(["screen", scratch("bids.csv", csv), "--policy", policy]).stdout);
    expect(results.map(({ reasons }) => reasons[0]?.topic)).toEqual(["badv", "bapp", undefined]);
  });
});

test("--format openrtb fills cat in Ad Product 2.0, or with --cattax 1 in Content 1.0", () => {
  const file = scratch("bids.json", JSON.stringify(BID_RESPONSE));
  const first = (...flags) => lines(run(["classify", file, ...flags]).stdout)[0];
  expect(first("--format", "openrtb")).toMatchObject({ id: "html", cat: ["1545"], cattax: 8 });
  expect(first("--format", "openrtb", "--cattax", "1")).toMatchObject({
    id: "html",
    cat: ["IAB9-9"],
    cattax: 1,
  });
  expect(first().categories[0].codes).toEqual({ "iab-ad-product-2.0": "1545" });
  expect(first("--cattax", "1").categories[0].codes["iab-content-1.0"]).toBe("IAB9-9");
});
