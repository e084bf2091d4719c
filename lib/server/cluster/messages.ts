import type { ErrorCode, SharedInventory } from "../../index.js";
import type { ServerOptions } from "../setup.js";
import type { Report } from "./totals.js";

export type ToWorker =
  | { kind: "start"; options: ServerOptions; inventory?: SharedInventory }
  | { kind: "reload" | "stop" | "report" }
  | { kind: "metrics"; text: string };

export type ToPrimary =
  | { kind: "ready" }
  | { kind: "listening"; url: string }
  | { kind: "failed"; code: ErrorCode; message: string }
  | { kind: "log"; message: string }
  | { kind: "report"; report: Report }
  | { kind: "scrape" };

/** A message's typed arrays arrive as private copies. This moves them to memory that threads can share. */
export function inSharedMemory<Value>(value: Value): Value {
  if (ArrayBuffer.isView(value)) {
    const bytes = new Uint8Array(new SharedArrayBuffer(value.byteLength));
    bytes.set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return Reflect.construct(value.constructor, [bytes.buffer]);
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(inSharedMemory) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inSharedMemory(item)])) as Value;
}
