/** A typed date or time as ISO 8601, with no time at midnight. One out of range is empty. */
export function formatDate(milliseconds: number): string {
  return new Date(Math.floor(milliseconds)).toJSON()?.replace("T00:00:00.000Z", "") ?? "";
}
