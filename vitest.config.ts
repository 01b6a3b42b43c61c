import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: ['node_modules', 'dist'],
    // A guard against hangs, not a measure of speed: some tests start tshark or the command many times.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
