export const unique = <T>(values: T[]) => [...new Set(values)];
