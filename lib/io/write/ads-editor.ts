import { PATH_SEPARATOR } from "../../taxonomy/category.js";

/** The columns by which Google Ads Editor knows a file of keywords. */
export const ADS_EDITOR_COLUMNS = ["Campaign", "Ad Group", "Keyword", "Criterion Type"] as const;
export const MATCH_TYPES = ["broad", "phrase", "exact"] as const;
export type MatchType = (typeof MATCH_TYPES)[number];

export type AdsEditorRow = Record<(typeof ADS_EDITOR_COLUMNS)[number], string>;

export interface AdGroup {
  /** The keyword that the group grew from, and the path of its sense. */
  readonly seed: string;
  readonly path: readonly string[];
  readonly keywords: readonly string[];
  readonly negatives: readonly string[];
}

const MAX_CHARACTERS = 80;
const MAX_WORDS = 10;
const MAX_NAME_LENGTH = 255;
const CRITERION_TYPES = { broad: "Broad", phrase: "Phrase", exact: "Exact" };

/** Lays out the ad groups of one campaign. */
export class AdsEditorSheet {
  private readonly timesNamed = new Map<string, number>();

  constructor(
    private readonly campaign: string,
    private readonly matchType: MatchType,
  ) {}

  /** A group's rows, without the keywords that Google Ads would refuse. */
  rows({ seed, path, keywords, negatives }: AdGroup): AdsEditorRow[] {
    const name = this.uniqueName(path.length > 0 ? `${seed}: ${path.join(PATH_SEPARATOR)}` : seed);
    const rowsOf = (texts: readonly string[], type: string): AdsEditorRow[] =>
      // Google Ads takes no comma, as in "10,000 btu".
      [...new Set(texts.map((text) => text.replaceAll(",", "")))]
        .filter((text) => text.length <= MAX_CHARACTERS && text.split(/[ -]/).length <= MAX_WORDS)
        .map((text) => ({
          Campaign: this.campaign,
          "Ad Group": name,
          Keyword: text,
          "Criterion Type": type,
        }));
    return [...rowsOf(keywords, CRITERION_TYPES[this.matchType]), ...rowsOf(negatives, "Negative Phrase")];
  }

  /** Rows with one name would merge into one group, where each sense's negatives would block the other's keywords. */
  private uniqueName(wanted: string): string {
    const name = [...wanted.replace(/\s+/g, " ").trim()].slice(0, MAX_NAME_LENGTH - 10).join("");
    const times = (this.timesNamed.get(name.toLowerCase()) ?? 0) + 1;
    this.timesNamed.set(name.toLowerCase(), times);
    return times === 1 ? name : `${name} (${times})`;
  }
}
