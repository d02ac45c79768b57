// Fetching the two WebAssembly modules. They are stored compressed, as few file servers compress.

/** @param {string} path */
const failure = (path) => new Error(`cannot fetch ${path}. Check the connection, and try again`);

/**
 * Fetches a file, and gives it to `read`. A download may fail at its start, or half way.
 * @template T
 * @param {string} path from the top of the site
 * @param {(response: Response) => Promise<T>} read
 */
export async function fetchOwn(path, read) {
  try {
    const response = await fetch(new URL(`../${path}`, import.meta.url));
    if (response.ok) return await read(response);
  } catch {
    // The browser's own words for this are no help.
  }
  throw failure(path);
}

/** @param {string} name */
function fetchModule(name) {
  return fetchOwn(`wasm/${name}.bin`, async (response) => {
    const packed = await response.blob();
    return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
  });
}

/** The small module, which plays. */
export async function loadPlayer() {
  const [module, bytes] = await Promise.all([import('../wasm/player.js'), fetchModule('player')]);
  await module.default({ module_or_path: bytes });
  return module;
}

/** @type {ReturnType<typeof fetchTools> | undefined} */
let tools;

/** The large one, which reads the user's files and has the debugger's panels. */
export function loadTools() {
  tools ??= fetchTools().catch((error) => {
    tools = undefined;
    throw error;
  });
  return tools;
}

let failedImports = 0;

async function fetchTools() {
  const bytes = await fetchModule('tools');
  // A browser remembers a failed import, so another try needs another address.
  /** @type {typeof import('../wasm/tools.js')} */
  const module = await import(`../wasm/tools.js?${failedImports}`).catch(() => {
    failedImports++;
    throw failure('wasm/tools.js');
  });
  await module.default({ module_or_path: bytes });
  return module;
}
