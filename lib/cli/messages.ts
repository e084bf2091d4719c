import { printable } from "../io/write/escape.js";

const CLEAR_LINE = "\r\x1b[K";
/** Work shorter than this shows no progress, and longer work updates no more often. */
const INTERVAL_MS = 200;

let shownAt = Date.now();
let isShowing = false;
let announced = "";

export function nameOfFile(path: string): string {
  return path === "-" ? "standard input" : path;
}

/** One line on standard error. */
export function notice(message: string): void {
  endProgress();
  process.stderr.write(`adtopic: ${printable(message)}\n`);
}

/** A line that each call overwrites, on a terminal only. */
export function showProgress(stage: string, done?: number): void {
  if (Date.now() - shownAt < INTERVAL_MS || !process.stderr.isTTY) return;
  shownAt = Date.now();
  isShowing = true;
  process.stderr.write(`${CLEAR_LINE}${stage}${done === undefined ? "" : ` ${Math.round(100 * done)}%`}`);
}

const BAR_WIDTH = 24;

/** A progress bar on a terminal. Elsewhere, one line for a large file, so that a log explains the wait. */
export function showDownload(file: string, bytes: number, total = bytes): void {
  const size = `${(total / 1e6).toFixed(1)} MB`;
  const bar = "#".repeat(Math.round((BAR_WIDTH * bytes) / total)).padEnd(BAR_WIDTH, "-");
  if (process.stderr.isTTY) showProgress(`fetching ${file} [${bar}] ${size}`, bytes / total);
  else if (total > 1e6 && file !== announced) notice(`fetching the encoder's ${file}, ${size}`);
  if (total > 1e6) announced = file;
}

export function endProgress(): void {
  if (isShowing) process.stderr.write(CLEAR_LINE);
  isShowing = false;
}
