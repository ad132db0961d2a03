import type { Scorecard } from '../generated/api';

export const resultOf = (card: Scorecard, code: string) => card.results.find(({ item }) => item === code);
