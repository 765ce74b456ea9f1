// Built-in modules are fetched rather than imported throughout lib/: an `import` of one runs all
// of its lazy getters, which costs milliseconds at start-up.
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');

interface Connection {
  /** The addon keeps pointers into these until the next `attach`. */
  attach(numbers: Float64Array, text: Uint16Array, reply: Float64Array): void;
  /** Gives the reply's text, and its numbers too if they did not fit in the attached array. */
  call(): undefined | string | [Float64Array, string];
  submit(numberCount: number, textLength: number): void;
  /** Calls the listener now with the warnings that the event loop has yet to bring. */
  deliverWarnings(): void;
}

interface Addon {
  connect(
    makeError: (code: string, message: string, entry: number | undefined) => Error,
    listener: (ticket: number, event: number, numbers: Float64Array, text: string) => void,
  ): Connection;
  limits: Record<
    | 'documentBytes'
    | 'valueDepth'
    | 'eraMs'
    | 'fields'
    | 'nameBytes'
    | 'keyBytes'
    | 'keyParts'
    | 'metaBytes'
    | 'queryBytes'
    | 'clauses'
    | 'nesting',
    number
  >;
}

function load(): Addon {
  // This file is one folder below the package's root, whether bundled into dist/index.js or not.
  const root = fileURLToPath(new URL('..', import.meta.url));
  try {
    return createRequire(import.meta.url)('node-gyp-build')(root);
  } catch (cause) {
    const advice =
      process.platform === 'linux' || process.platform === 'darwin'
        ? 'Install a C++20 compiler, make and Python, and run "npm rebuild rockchuck". ' +
          'If you use a bundler, mark rockchuck as external.'
        : 'It runs on Linux and macOS; on Windows, use WSL.';
    throw new Error(
      `Rockchuck cannot load its native module on ${process.platform}-${process.arch}. ${advice}`,
      { cause },
    );
  }
}

export const addon = load();
export const limits = { ...addon.limits };
