/** Kept in memory only, so closing the page forgets it. */
let token = "";

/** @param {string} given */
export function useToken(given) {
  token = given;
}

export class TokenNeeded extends Error {}

/**
 * A GET, or with a body a POST. An error is thrown with the server's message.
 * @param {string} path
 * @param {BodyInit} [body]
 */
export async function call(path, body) {
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: token ? { authorization: `Bearer ${token}` } : {},
    body,
  }).catch(() => {
    throw new Error("The server did not answer.");
  });
  if (response.status === 401) throw new TokenNeeded("Enter the server's token above.");
  const result = await response.json();
  if (!response.ok) throw new Error(result.error.message);
  return result;
}
