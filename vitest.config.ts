import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // Packing and installing for real takes minutes, so those tests have a command of their own.
    include: [mode === "package" ? "test/package/*.slow.ts" : "test/**/*.test.{js,ts}"],
    // These start a browser or an emulator, which must not have the sanitizers' runtime loaded into them.
    exclude: mode === "sanitize" ? ["test/server/page.test.ts", "test/native/**"] : [],
    testTimeout: mode === "sanitize" ? 600_000 : 120_000,
    hookTimeout: 300_000,
  },
}));
