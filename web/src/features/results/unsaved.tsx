import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { currentPerson, onPersonChange } from '../../api/session';
import { t } from '../../i18n';
import { createStore } from '../../lib/store';
import { Notice } from '../../ui/states';

const unsavedValues = createStore<string[]>([]);
onPersonChange(() => unsavedValues.set([]));

const addUnsavedValue = (description: string) => unsavedValues.set([...unsavedValues.get(), description]);

/**
 * Warns the user if a cell unmounts, or the tab closes, while the cell has an unsaved value. `description` names the
 * cell and the value, and is undefined if nothing is unsaved.
 *
 * A cell that unmounts while `saving` gets no warning yet, because the save may still succeed. If the save fails,
 * the cell must call the returned function.
 */
export function useUnsavedWarning(description: string | undefined, saving: boolean) {
  const unmounted = useRef(false);
  const [personAtMount] = useState(currentPerson);
  const warnIfUnmounted = () => {
    if (description && unmounted.current && currentPerson() === personAtMount) addUnsavedValue(description);
  };
  const onUnmount = useEffectEvent(() => {
    if (!saving) warnIfUnmounted();
  });
  useEffect(() => {
    unmounted.current = false;
    return () => {
      unmounted.current = true;
      onUnmount();
    };
  }, []);

  useEffect(() => {
    if (!description) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [description]);

  return warnIfUnmounted;
}

export function UnsavedNotice() {
  const descriptions = unsavedValues.useValue();
  if (descriptions.length === 0) return null;
  return (
    <Notice
      tone="danger"
      action={
        <button type="button" onClick={() => unsavedValues.set([])}>
          {t('close')}
        </button>
      }
    >
      {t('cell.unsavedValues')}
      <small>{descriptions.join('\n')}</small>
    </Notice>
  );
}
