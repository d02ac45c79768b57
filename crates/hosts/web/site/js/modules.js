// Fetching the two WebAssembly modules. They are stored compressed, as few file servers compress.

/** @param {string} path from the top of the site */
export async function fetchOwn(path) {
  const response = await fetch(new URL(`../${path}`, import.meta.url)).catch(() => undefined);
  if (!response?.ok) throw new Error(`cannot fetch ${path}. Check the connection, and try again`);
  return response;
}

/** @param {string} name */
async function fetchModule(name) {
  const { body } = await fetchOwn(`wasm/${name}.wasm-gzip`);
  const bytes = body?.pipeThrough(new DecompressionStream('gzip'));
  return new Response(bytes, { headers: { 'Content-Type': 'application/wasm' } });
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

async function fetchTools() {
  // A failed import cannot be tried again, so the likelier failure comes first.
  const bytes = await fetchModule('tools');
  const module = await import('../wasm/tools.js');
  await module.default({ module_or_path: bytes });
  return module;
}
