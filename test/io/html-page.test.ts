import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { readHtml } from "../../lib/io/read/html-page.js";
import { TRAVELOGUE } from "../match/helpers.js";

test("keeps the title and the article, and drops the rest", () => {
  const { title, description } = readHtml(TRAVELOGUE);
  expect(title).toBe("Our honeymoon");
  expect(description).toMatch(/^As newlyweds .* the last\. Bali is .* thing\.$/);
});

test.each([
  ["<ul><li>one<li>two</ul>three<br>four", "one two three four"],
  ["<p><b>H</b>otel caf&eacute; &amp; bar &lt;3", "Hotel café & bar <3"],
  ['<META NAME=Description CONTENT="Said of itself"><div id=app></div>', "Said of itself"],
  ["<p>shown<svg><title>icon</title></svg><p hidden>secret<p style='display: none'>secret", "shown"],
  ["<html><head><title>t</title><p>no body tag</html><o:p>after</o:p>", "no body tag after"],
  [`${"<div>".repeat(500)}deep`, "deep"],
  ["<my-card class='a>b'>one</my-card><my-card>two</my-card>", "one two"],
  ["<p>&amp;lt;b&amp;gt; and &lt;i&gt;", "&lt;b&gt; and <i>"],
  [`${"<div>".repeat(60)}<p>one</p><p>t<b>w</b>o</p>`, "one two"],
  ["", ""],
])("reads %j", (html, description) => {
  expect(readHtml(html).description).toBe(description);
});

test.each([
  "<font size=2>",
  "<b>",
  "<div>",
  "<div class=post><font>",
  "<p><font>",
  "<li><b>",
  "<tr><td><font>",
])("reads every paragraph, in order, where %s is never closed", (tags) => {
  for (const count of [100, 2000]) {
    const lines = Array.from(
      { length: count },
      (_, i) => `Line ${i} tells, at length, of a hotel by the sea.`,
    );
    const html = `<title>Old</title>${lines.map((line) => `${tags}${line} `).join("")}<script>if (a<b) run()</script>`;
    expect(readHtml(html)).toEqual({ title: "Old", description: lines.join(" ") });
  }
});

test("what is hidden stays hidden, however many tags are left open in it", () => {
  const open = "<font></i >x".repeat(3000);
  expect(readHtml(`<div hidden>${open}</div><noscript>${open}</noscript><p>shown`).description).toBe("shown");
});

test("stops reading a very long page", () => {
  const { description } = readHtml(`<div>${"<p>A line, of sorts, about nothing.</p>".repeat(100_000)}</div>`);
  expect(description.length).toBeGreaterThan(100_000);
  expect(description.length).toBeLessThan(250_000);
});

test("refuses what is past the limits", () => {
  expect(() => readHtml(" ".repeat(2 ** 24 + 1))).toThrow(/over 16777216 characters/);
});

test("takes any soup of tags, and logs nothing", () => {
  const log = vi.spyOn(console, "log");
  const names = "p div a table td br img svg title script body html o:p font h1 form constructor".split(" ");
  const tags = names.flatMap((name) => [
    `<${name}>`,
    `</${name}>`,
    `<${name}/>`,
    `<${name} class='"<>&' href=javascript:x>`,
    `<${name} `,
  ]);
  const piece = fc.oneof(fc.constantFrom(...tags, "<!--", "&#0;", "&#x110000;", "]]>"), fc.string());
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      expect(readHtml(pieces.join("")).description).toBeTypeOf("string");
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(log).not.toHaveBeenCalled();
});
