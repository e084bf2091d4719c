/** Reads ahead until `isEnough` or the end. Returns those bytes, and the stream again from its start. */
export async function peek(
  chunks: AsyncIterable<Buffer>,
  isEnough: (head: Buffer) => boolean,
): Promise<[head: Buffer, all: AsyncIterable<Buffer>]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  do {
    const { done, value } = await iterator.next();
    if (done) break;
    head = head.length === 0 ? value : Buffer.concat([head, value]);
  } while (!isEnough(head));
  return [head, prepend(head.length === 0 ? [] : [head], iterator)];
}

/** Puts items back in front of an iterator. Closing the result closes it, even before the first read. */
export function prepend<T>(items: T[], rest: AsyncIterator<T>): AsyncIterableIterator<T> {
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next: async () => (items.length > 0 ? { value: items.shift() as T } : rest.next()),
    return: async () => (await rest.return?.()) ?? { done: true, value: undefined },
  };
}

/** `Array.fromAsync`, which Node 20 lacks. */
export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
