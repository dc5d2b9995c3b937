declare module 'node-api-headers' {
  export const symbols: { v8: { js_native_api_symbols: string[]; node_api_symbols: string[] } };
}
