import { gradeOptions, sexOptions } from '../../domain/options';
import type { Placement, Sex, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { type FieldReader } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';

export function PlacementFields({ standard, defaults }: { standard: Standard; defaults: Partial<Placement> }) {
  return (
    <div className="field-row">
      <Select
        label={t('grade')}
        name="grade"
        required
        defaultValue={defaults.grade || ''}
        options={[['', ''], ...gradeOptions(standard)]}
      />
      <Input label={t('class')} name="class_name" defaultValue={defaults.class_name} />
      <Select label={t('sex')} name="sex" required defaultValue={defaults.sex ?? ''} options={[['', ''], ...sexOptions()]} />
    </div>
  );
}

export const placementOf = (field: FieldReader) => ({
  grade: Number(field('grade')),
  class_name: field('class_name'),
  sex: field('sex') as Sex,
});

export const samePlacement = (a: Partial<Placement> | undefined, b: Partial<Placement> | undefined) =>
  a?.grade === b?.grade && a?.class_name === b?.class_name && a?.sex === b?.sex;
