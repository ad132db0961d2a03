import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { session } from '../../api/session';
import { t } from '../../i18n';
import { createStore } from '../../lib/store';
import { Notice } from '../../ui/states';

const dropped = createStore<string[]>([]);
session.subscribe(() => dropped.set([]));

const report = (entry: string) => dropped.set([...dropped.get(), entry]);

/**
 * Sees to it that a typed value is never lost in silence when its cell leaves the screen. `entry` describes the value,
 * if there is one. A save in progress may still succeed, so the caller calls the returned function if it fails.
 */
export function useUnsaved(entry: string | undefined, saving: boolean) {
  const gone = useRef(false);
  const [typist] = useState(session.get().token);
  const tell = () => {
    if (entry && gone.current && session.get().token === typist) report(entry);
  };
  const leave = useEffectEvent(() => {
    if (!saving) tell();
  });
  useEffect(() => {
    gone.current = false;
    return () => {
      gone.current = true;
      leave();
    };
  }, []);

  useEffect(() => {
    if (!entry) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [entry]);

  return tell;
}

export function UnsavedNotice() {
  const entries = dropped.useValue();
  if (entries.length === 0) return null;
  return (
    <Notice
      tone="danger"
      action={
        <button type="button" onClick={() => dropped.set([])}>
          {t('close')}
        </button>
      }
    >
      {t('entry.dropped')}
      <small>{entries.join('\n')}</small>
    </Notice>
  );
}
