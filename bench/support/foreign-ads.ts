// The model-written ads that the reading of other languages is tuned on.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LANGUAGE_SOURCES } from "../../dist/assets.js";

export interface ForeignAd {
  readonly category: string;
  readonly language: string;
  readonly description: string;
  /** The same for an ad and its translations. */
  readonly group: number;
}

export function readForeignTuningAds(): ForeignAd[] {
  const folder = join(LANGUAGE_SOURCES, "tuning");
  const lines = readdirSync(folder).flatMap((file) =>
    readFileSync(join(folder, file), "utf8").trimEnd().split("\n").slice(1),
  );
  let [group, isTranslated] = [0, false];
  return lines.map((line) => {
    const [category, language, description] = line.split("\t");
    if (language === "en" || !category || !isTranslated) group++;
    isTranslated = category !== "";
    return { category, language, description, group };
  });
}
