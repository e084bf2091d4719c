export const BID_RESPONSE_FIELDS: readonly string[] = [
  "id",
  "seatbid",
  "bidid",
  "cur",
  "customdata",
  "nbr",
  "ext",
];

/** The bids of an OpenRTB response, or nothing for any other value. A no-bid has none. */
export function bidsOf(value: unknown): object[] | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const { seatbid } = value as Record<string, unknown>;
  if (!Array.isArray(seatbid)) return isNoBid(value) ? [] : undefined;
  return seatbid.flatMap((seat) => seat?.bid ?? []).map(withMarkup);
}

/** One that has only an id cannot be told from an empty ad. */
function isNoBid(value: object): boolean {
  const isMarked = "nbr" in value || "seatbid" in value || "bidid" in value || "cur" in value;
  return isMarked && Object.keys(value).every((field) => BID_RESPONSE_FIELDS.includes(field));
}

/** As `bidsOf`, for the records of a file, where a lone bid's markup must be text too. */
export function bidRecordsOf(value: unknown): object[] | undefined {
  return typeof value === "object" && value !== null && ("adm" in value || "adm_native" in value)
    ? [withMarkup(value)]
    : bidsOf(value);
}

/** Every bid gets its markup as text, in `adm`. Some exchanges send a native response as an object, or in a field of its own. */
function withMarkup(bid: unknown): object {
  const { ext: _, adm_native: native, ...fields } = Object(bid);
  const markup = fields.adm || native || "";
  return { ...fields, adm: typeof markup === "string" ? markup : JSON.stringify(markup) };
}
