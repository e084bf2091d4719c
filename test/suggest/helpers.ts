import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { buildModel, openModel } from "../../lib/index.js";

export const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));

const folder = mkdtempSync(join(tmpdir(), "adtopic-suggest-"));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;

export function scratch(name, content?) {
  const path = join(folder, `${files++}-${name}`);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

export async function built(options) {
  const out = scratch("test.model");
  await buildModel({ method: "centroid", vectors: false, threads: 1, out, ...options });
  return out;
}

export const opened = async (options) => openModel(await built(options));

/** Documents from each category's list of titles. */
export const docsOf = (titles) =>
  Object.entries(titles).flatMap(([category, own]) => own.map((title) => ({ category, title })));

export const textsOf = ({ keywords }) => keywords.map(({ text }) => text);
export const namesOf = ({ senses }) => senses.map(({ concept }) => concept.path.at(-1));

export function run(args, input?) {
  return spawnSync(process.execPath, [pathOf("../../dist/cli/main.js"), ...args], {
    input,
    encoding: "utf8",
  });
}

/** "mouse" has three meanings here, two of them under Home. */
export const SHOP = docsOf({
  "Tech > Mice": [
    "wireless mouse, gaming mouse, optical sensor",
    "wireless mouse, scroll wheel, optical sensor",
    "gaming mouse, mouse pad, usb receiver",
    "mouse pads, usb receivers, scroll wheels",
    "ergonomic mouse, wrist rest, usb receiver",
  ],
  "Tech > Keyboards": [
    "mechanical keyboard, gaming mouse, usb receiver",
    "wireless keyboard, wireless mouse, wrist rest",
    "mechanical keyboard, key caps, wrist rest",
  ],
  "Tech > Printers": ["laser printer, toner cartridge", "inkjet printer, photo paper"],
  "Home > Pests": [
    "mouse trap, rat poison, rodent control",
    "mouse bait, rodent control, glue boards",
    "mouse trap, glue boards, rat poison",
    "ant killer, wasp spray",
  ],
  "Home > Toys": ["mickey mouse, plush doll", "minnie mouse, plush doll", "mickey mouse, cartoon puzzle"],
  "Home > Garden": ["lawn mower, hedge trimmer", "garden hose, lawn seed"],
  "Travel > Hotels": ["beach resort, free breakfast", "city hotel, free breakfast", "beach resort, day spa"],
});
