// Results are rounded as the command line prints them, so that every interface gives the same numbers.

export function toFourPlaces(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}

export function toSixPlaces(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}
