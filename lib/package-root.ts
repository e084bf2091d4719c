import { fileURLToPath } from "node:url";

/** The installed package's folder, which holds the addon, the compiled workers and the built-in data. */
export const PACKAGE_ROOT: string = fileURLToPath(new URL("..", import.meta.url));
