// The entry point of an encoder's process. It answers each message of texts with their embeddings.
import type { LocalEncoder } from "./locate.js";

export type Reply = { readonly embeddings: Float32Array[] } | { readonly error: string };

const encoder: LocalEncoder = JSON.parse(process.argv[2]);
// Loaded late, so that a runtime which cannot load is an answer, and no silent death.
const opened = import("./session.js").then(({ openSession }) => openSession(encoder));
opened.catch(() => {});

async function answer(texts: readonly string[]): Promise<Reply> {
  try {
    const encode = await opened;
    const embeddings = [];
    for (const text of texts) embeddings.push(await encode(text));
    return { embeddings };
  } catch (error) {
    return { error: String((error as Error).message) };
  }
}

// A signal to the whole group is the parent's to act on, as it may have requests to finish. This process ends with it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
process.on("message", async (texts: string[]) => process.send?.(await answer(texts), () => {}));
