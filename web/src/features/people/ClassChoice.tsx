import { useState } from 'react';
import { useClasses, useDefaultCampaignId } from '../../api/queries';
import { grantedClassLabel } from '../../domain/grants';
import { classKey } from '../../domain/options';
import type { GrantedClass } from '../../generated/api';
import { t } from '../../i18n';
import { gradeLabel } from '../../i18n/format';
import { Checkbox, Input, Select } from '../../ui/fields';
import { ErrorNotice } from '../../ui/states';

const grades = Array.from({ length: 16 }, (_, i) => i + 1);

const keyOf = ({ grade, name }: GrantedClass) => classKey(grade, name);

interface Props {
  school: number;
  chosen: GrantedClass[];
  onChange: (classes: GrantedClass[]) => void;
}

/** Offers the school's classes in the default campaign. A class that has no students yet can be typed in. */
export function ClassChoice({ school, chosen, onChange }: Props) {
  const query = useClasses(useDefaultCampaignId(), school);
  const known = (query.data ?? []).map(({ grade, class_name }) => ({ grade, name: class_name }));
  const offered = new Map([...known, ...chosen].map((schoolClass) => [keyOf(schoolClass), schoolClass]));
  const without = (key: string) => chosen.filter((schoolClass) => keyOf(schoolClass) !== key);
  const [typed, setTyped] = useState<GrantedClass>({ grade: 0, name: '' });
  const addTyped = () => {
    if (!typed.grade) return;
    const added = { grade: typed.grade, name: typed.name.trim() };
    onChange([...without(keyOf(added)), added]);
    setTyped({ ...typed, name: '' });
  };
  return (
    <>
      <fieldset className="class-choice" aria-label={t('class')}>
        {[...offered].map(([key, schoolClass]) => (
          <Checkbox
            key={key}
            label={grantedClassLabel(schoolClass)}
            checked={chosen.some((other) => keyOf(other) === key)}
            onChange={(event) => onChange(event.target.checked ? [...chosen, schoolClass] : without(key))}
          />
        ))}
      </fieldset>
      <ErrorNotice error={query.error} retry={query.refetch} />
      <details open={!query.isLoading && known.length === 0}>
        <summary>{t('invite.otherClass')}</summary>
        <div className="field-row align-end">
          <Select
            label={t('grade')}
            value={typed.grade}
            options={[[0, t('choose')], ...grades.map((grade) => [grade, gradeLabel(grade)] as const)]}
            onChange={(grade) => setTyped({ ...typed, grade })}
          />
          <Input
            label={t('invite.className')}
            value={typed.name}
            onChange={(event) => setTyped({ ...typed, name: event.target.value })}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
              event.preventDefault(); // Enter would send the invitation without this class
              addTyped();
            }}
          />
          <button type="button" disabled={!typed.grade} onClick={addTyped}>
            {t('invite.addClass')}
          </button>
        </div>
      </details>
    </>
  );
}
