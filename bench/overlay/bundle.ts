/** Bundles the built package: not the repository's settings, which lead to src/. */
export const FOR_A_PAGE = { tsconfigRaw: {}, bundle: true, write: false } as const;
