import { useAbilities } from '../../api/abilities';
import { useRegions } from '../../api/regions';
import { regionOptions } from '../../domain/regions';
import { t } from '../../i18n';
import { Select, type Option } from '../../ui/fields';

interface Props {
  label: string;
  defaultValue?: string;
  /** A region to leave out, with those within it. */
  without?: string;
}

/** The form field `region`, which offers the regions that the caller manages. An administrator may choose none. */
export function RegionSelect({ label, defaultValue, without = '' }: Props) {
  const { mayManageRegion } = useAbilities();
  const regions = useRegions().data;
  const top: Option<string>[] = mayManageRegion([]) ? [['', t('regions.top')]] : [];
  const options = regionOptions(regions?.filter(({ path }) => mayManageRegion(path) && !path.includes(without)) ?? []);
  return <Select key={String(!regions)} label={label} name="region" defaultValue={defaultValue} options={[...top, ...options]} />;
}
