// Takes the picture of the page that the documentation shows. The file's ads are the starter's tuning ads.
// Usage: npx tsx bench/server/screenshot.ts CHROMIUM OUT.png
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { tuningFiles } from "../../dist/build/starter/topics.js";
import { serve } from "./harness.js";

const [executablePath, path] = process.argv.slice(2);
const ads = tuningFiles().flatMap((file) => readFileSync(file, "utf8").trimEnd().split("\n").slice(1));
const csv = [
  "title,description",
  ...ads.map((row) =>
    row
      .split("\t")
      .slice(1, 3)
      .map((cell) => `"${cell.replaceAll('"', '""')}"`),
  ),
];

const { url, stop } = await serve([]);
const browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-gpu"] });
const page = await browser.newPage({ viewport: { width: 1200, height: 700 }, deviceScaleFactor: 1.5 });
await page.goto(url);
await page.getByText("a resort").click();
await page.getByText("apple", { exact: true }).click();
await page.setInputFiles("#file", {
  name: "campaigns.csv",
  mimeType: "text/csv",
  buffer: Buffer.from(csv.join("\n")),
});
for (const id of ["ad", "keyword", "file"]) await page.waitForSelector(`#${id}-result .bar`);
await page.screenshot({ path, fullPage: true });
await browser.close();
await stop();
