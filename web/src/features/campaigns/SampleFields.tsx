import { useState } from 'react';
import { useSchools } from '../../api/queries';
import { useRegions } from '../../api/regions';
import { schoolOptions } from '../../domain/options';
import { regionOptions } from '../../domain/regions';
import type { Sample } from '../../generated/api';
import { t } from '../../i18n';
import type { FieldReader } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';

const methods = { size: { max: 10_000, usual: 30 }, percent: { max: 100, usual: 10 } };
const maxSeed = 2 ** 32 - 1;

/** Reads the fields of `SampleFields`. */
export function readSample(field: FieldReader): Sample {
  const school = Number(field('school'));
  return {
    size: Number(field('size')),
    percent: Number(field('percent')),
    seed: field('seed') ? Number(field('seed')) : undefined,
    region: school ? '' : field('region'),
    school_ids: school ? [school] : [],
  };
}

/** Asks which students a spot check draws. */
export function SampleFields({ initial }: { initial?: Partial<Sample> }) {
  const [method, setMethod] = useState<keyof typeof methods>(initial?.percent ? 'percent' : 'size');
  const [region, setRegion] = useState(initial?.region ?? '');
  const regions = useRegions().data ?? [];
  const within = new Set(regions.filter(({ path }) => path.includes(region)).map(({ name }) => name));
  const schools = (useSchools().data ?? []).filter((school) => !region || within.has(school.region));
  const amount = initial?.[method] ?? 0;
  return (
    <>
      <Select
        label={t('region')}
        name="region"
        value={region}
        options={[['', t('all')], ...regionOptions(regions)]}
        onChange={setRegion}
      />
      <Select
        key={region}
        label={t('school')}
        name="school"
        defaultValue={initial?.school_ids?.[0]}
        options={[[0, t('all')], ...schoolOptions(schools)]}
      />
      <Select
        label={t('sample.method')}
        value={method}
        options={(['size', 'percent'] as const).map((name) => [name, t(`sample.${name}`)])}
        onChange={setMethod}
      />
      <Input
        key={method}
        label={t(`sample.${method}Label`)}
        name={method}
        type="number"
        min={1}
        max={methods[method].max}
        defaultValue={amount > 0 ? amount : methods[method].usual}
        required
      />
      <Input
        label={t('sample.seed')}
        hint={t('sample.seedHint')}
        name="seed"
        type="number"
        min={0}
        max={maxSeed}
        defaultValue={initial?.seed}
      />
    </>
  );
}
