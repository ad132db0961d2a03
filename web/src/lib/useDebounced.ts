import { useEffect, useState } from 'react';

/** Returns `value` once it has stayed the same for `delayMs`. Until then it returns the earlier value. */
export function useDebounced<T>(value: T, delayMs = 250) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
