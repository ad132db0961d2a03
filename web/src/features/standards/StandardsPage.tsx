import { useState } from 'react';
import { answer, api, ApiError, saveFile } from '../../api/client';
import { refetch, useStandards } from '../../api/queries';
import { BandBadge } from '../../domain/BandBadge';
import { WithStandard } from '../../domain/WithCampaign';
import type { Item, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { amountText, dash, gradeName, itemName, list, totalCode } from '../../i18n/format';
import { unique } from '../../lib/unique';
import { ActionButton, FormButton } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';
import { Card, Page } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';

async function textOf(file: File) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new ApiError('NOT_UTF8', '');
  }
}

export function StandardsPage() {
  const [chosen, setChosen] = useState('');
  const [file, setFile] = useState<File>();
  const load = async () => {
    const standard = await answer(api.POST('/v1/standards', { body: { definition: file && (await textOf(file)) } }));
    await refetch('standards');
    setChosen(standard.ref);
  };
  return (
    <Page
      title={t('nav.standards')}
      lead={t('standards.lead')}
      actions={
        <FormButton label={t('standards.load')} icon="upload" look="primary" lead={t('standards.loadNote')} onSubmit={load}>
          <Input
            label={t('standards.file')}
            type="file"
            accept=".yaml,.yml,.json"
            required
            onChange={(event) => setFile(event.target.files?.[0])}
          />
        </FormButton>
      }
    >
      <Loaded query={useStandards()}>
        {(standards) => {
          const ref = chosen || standards[0]?.ref;
          return (
            ref && (
              <>
                <div className="filters">
                  <Select
                    label={t('standard')}
                    value={ref}
                    options={standards.map((each) => [each.ref, each.ref])}
                    onChange={setChosen}
                  />
                </div>
                <WithStandard name={ref}>{(standard) => <Details standard={standard} />}</WithStandard>
              </>
            )
          );
        }}
      </Loaded>
    </Page>
  );
}

function Details({ standard }: { standard: Standard }) {
  const download = async () => {
    const params = { path: { standard: standard.ref }, query: { include_definition: true } };
    const { definition } = await answer(api.GET('/v1/standards/{standard}', { params }));
    saveFile(definition, `${standard.ref}.yaml`);
  };
  return (
    <Card
      title={standard.title || standard.ref}
      actions={<ActionButton label={t('standards.download')} icon="download" action={download} />}
    >
      <p className="actions">
        {standard.bands.map(({ name, level, min_score }) => (
          <span key={name}>
            <BandBadge band={name} level={level} /> ≥ {min_score}
          </span>
        ))}
      </p>
      <Table
        stacks
        rows={standard.items.filter(({ code }) => code !== totalCode)}
        columns={[
          { title: t('item'), cell: (item) => <strong>{itemName(item)}</strong> },
          { title: t('schools.code'), cell: ({ code }) => <code>{code}</code> },
          {
            title: t('standards.range'),
            cell: (item) =>
              item.derived ? t('standards.derived') : `${amountText(item, item.min)} ${dash} ${amountText(item, item.max)}`,
          },
          {
            title: t('standards.better'),
            cell: ({ better }) => better && t(better === 'lower' ? 'standards.lower' : 'standards.higher'),
          },
          { title: t('standards.requiredOf'), cell: (item) => requiredOf(standard, item) },
        ]}
      />
    </Card>
  );
}

/** Says who must take an item, as in "Male: Grade 7 – Grade 16". */
function requiredOf({ cohorts }: Standard, { code }: Item) {
  const takers = cohorts.filter(({ required_items }) => required_items.includes(code));
  const bySex = unique(takers.map(({ sex }) => sex)).map((sex) => {
    const grades = takers.filter((cohort) => cohort.sex === sex).map(({ grade }) => grade);
    const spans = grades
      .filter((grade) => !grades.includes(grade - 1))
      .map((first) =>
        unique([first, grades.find((grade) => grade >= first && !grades.includes(grade + 1)) ?? first])
          .map(gradeName)
          .join(` ${dash} `),
      );
    return { sex, grades: list(spans) };
  });
  const [first, second] = bySex;
  return first && first.grades === second?.grades
    ? first.grades
    : bySex.map(({ sex, grades }) => `${t(`sex.${sex}`)}: ${grades}`).join(' · ');
}
