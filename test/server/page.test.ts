import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { built } from "../helpers.js";
import { tinyModel } from "../match/helpers.js";
import { PATIENTLY, serving } from "./helpers.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find(existsSync);

const MARKUP = "<img src=x onerror=alert(1)";

describe.skipIf(!executablePath)("the page", () => {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  let model: string;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-gpu"] });
    model = await tinyModel();
  });
  afterAll(() => browser.close());

  async function visit(options) {
    const { url } = await serving(options);
    const page = await browser.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().includes(url) || problems.push(request.url()));
    await page.goto(url);
    const shows = (selector, pattern) =>
      expect.poll(() => page.textContent(selector), PATIENTLY).toMatch(pattern);
    const drop = async (name, text) => {
      const dataTransfer = await page.evaluateHandle(
        ([name, text]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], name));
          return transfer;
        },
        [name, text],
      );
      await page.dispatchEvent("#drop", "drop", { dataTransfer });
    };
    return { page, problems, shows, drop };
  }

  test("classifies an ad, shows senses, and returns a dropped file with a chart", async () => {
    const { page, problems, shows, drop } = await visit({ model });
    await page.fill("#ad", "craft lager");
    await shows("#ad-result", /Drinks › Beer\d+%.*decided itlager \d+%/);
    await page.fill("#ad", "xqzv");
    await shows("#ad-result", "knows none of these words");
    await page.fill("#keyword", "lager");
    await shows("#keyword-result", /Drinks › Beer.*stout/);

    await drop("ads.csv", "title,cost\nlager café,1\nstout,2\nlaptop,3\nxqzv,4\n");
    await shows("#file-result .chart", "Drinks › Beer2Computers11 with no category");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("Download CSV").click(),
    ]);
    expect(download.suggestedFilename()).toBe("ads-classified.csv");
    expect(readFileSync(await download.path(), "utf8")).toMatch(
      /^\ufeffrow,.*\n1,.*Drinks > Beer.*lager café,1\n/,
    );
    await drop("broken.csv", 'title,cost\n"never closed,1\n');
    await shows("#file-result .error", /broken.csv, line 2/);
    expect(problems).toEqual([]);
  });

  test("keeps the text of users and models as text", async () => {
    const docs = [
      { category: MARKUP, title: "lager stout" },
      { category: "Other", title: "laptop" },
    ];
    const { page, problems, shows, drop } = await visit({ model: await built({ docs }) });
    await page.fill("#ad", `lager ${MARKUP}>`);
    await page.fill("#keyword", "lager");
    await drop(`${MARKUP}>.csv`, "title\nlager\n");
    for (const selector of ["#ad-result", "#keyword-result", "#file-result .chart", "#file-result .row"])
      await shows(selector, MARKUP);
    expect([await page.locator("main img").count(), problems]).toEqual([0, []]);
  });

  test("asks for the token", async () => {
    const { page, shows } = await visit({ model, token: "s3cret" });
    await page.fill("#ad", "lager");
    await page.fill("#token", "wrong");
    await page.keyboard.press("Enter");
    await shows("#sign-in-error", "did not accept");
    await page.fill("#token", "s3cret");
    await page.keyboard.press("Enter");
    await shows("#ad-result", "Beer");
    expect(await page.isVisible("#sign-in")).toBe(false);
  });
});
