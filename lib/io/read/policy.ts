import { checkNames } from "../../check-options.js";
import { AdtopicError } from "../../errors.js";
import { checkPolicy, POLICY_FIELDS, type Policy } from "../../screen/policy.js";
import { toUtf8 } from "../bytes/encoding.js";
import { readBytes, type Source, sourceName } from "../bytes/source.js";

const MAX_CHARACTERS = 2 ** 22;

/** A JSON object with a policy's fields and no others, as a misspelt one would block nothing. */
export async function readPolicy(source: Source): Promise<Policy> {
  const name = sourceName(source);
  let text = "";
  for await (const chunk of toUtf8(readBytes(source), { name, notice() {} })) {
    text += chunk;
    if (text.length > MAX_CHARACTERS)
      throw new AdtopicError("LIMIT_EXCEEDED", `${name} has over ${MAX_CHARACTERS} characters`);
  }
  try {
    const policy = checkNames<Policy>(JSON.parse(text), POLICY_FIELDS);
    checkPolicy(policy);
    return policy;
  } catch (cause) {
    throw new AdtopicError("BAD_INPUT", `${name} is no policy: ${(cause as Error).message}`, { cause });
  }
}
