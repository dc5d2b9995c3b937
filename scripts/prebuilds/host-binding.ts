import { symbols } from 'node-api-headers';

/** Not in binding.gyp: a build with MSVC has node-gyp's delay-load hook for the same job. */
export const HOST_BINDING = 'native/windows/host_binding.cc';

/** The functions of Node-API 8, the version that binding.gyp asks for. */
export const NODE_API_FUNCTIONS: readonly string[] = [
  ...symbols.v8.js_native_api_symbols,
  ...symbols.v8.node_api_symbols,
];

export const HOST_BINDING_FLAG = `-DTICKWRIGHT_NODE_API(EACH)=${NODE_API_FUNCTIONS.map((name) => `EACH(${name})`).join(' ')}`;
