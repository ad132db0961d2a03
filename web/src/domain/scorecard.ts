import type { Scorecard } from '../generated/api';

export const resultOf = (scorecard: Scorecard, code: string) => scorecard.results.find(({ item }) => item === code);
