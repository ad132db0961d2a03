import { focusManager } from '@tanstack/react-query';

const idleAfterMs = 10 * 60_000;

/**
 * Pauses polling while nobody uses the tab. Every call counts as use of the session, so a page that polled all night
 * would stay signed in. `onReturn` is called when the user comes back.
 */
export function pausePollingWhenIdle(onReturn: () => void) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const noteActivity = () => {
    focusManager.setFocused(undefined); // follows the tab's visibility again
    clearTimeout(timer);
    timer = setTimeout(() => focusManager.setFocused(false), idleAfterMs);
  };
  for (const type of ['pointerdown', 'pointermove', 'keydown', 'wheel', 'visibilitychange'])
    addEventListener(type, noteActivity, { capture: true, passive: true });
  noteActivity();
  focusManager.subscribe((isFocused) => isFocused && onReturn());
}
