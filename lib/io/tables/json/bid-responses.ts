/** The bids of an OpenRTB response, or nothing for any other value. A no-bid has none. */
export function bidsOf(value: unknown): object[] | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const { seatbid, nbr } = value as Record<string, unknown>;
  if (!Array.isArray(seatbid)) return typeof nbr === "number" || seatbid === null ? [] : undefined;
  return seatbid.flatMap((seat) => seat?.bid ?? []).map(withMarkup);
}

/** Every bid gets its markup as text, in `adm`. Some exchanges send a native response as an object, or in a field of its own. */
function withMarkup(bid: unknown): object {
  const { ext: _, adm_native: native, ...fields } = Object(bid);
  const markup = fields.adm || native || "";
  return { ...fields, adm: typeof markup === "string" ? markup : JSON.stringify(markup) };
}
