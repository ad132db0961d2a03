import { useStandards } from '../../api/queries';
import { t } from '../../i18n';
import { Select } from '../../ui/fields';
import { WithQuery } from '../../ui/states';

export function StandardSelect({ defaultStandard }: { defaultStandard?: string }) {
  return (
    <WithQuery query={useStandards()}>
      {(standards) => (
        <Select
          label={t('standard')}
          name="standard"
          defaultValue={defaultStandard}
          options={standards.map(({ ref, title }) => [ref, `${ref} ${title}`])}
        />
      )}
    </WithQuery>
  );
}
