import { useEffect, useState } from 'react';
import { Link } from 'wouter';
import { answer, api, asFile, saveFile } from '../../api/client';
import { useCaller, useClasses, usePages } from '../../api/queries';
import { classKey, classOfKey, schoolOptions } from '../../domain/options';
import { addressOf, useAddress } from '../../domain/urlParams';
import { CampaignSelect, WithCampaign, type Setting } from '../../domain/WithCampaign';
import type { School } from '../../generated/api';
import { t } from '../../i18n';
import { className, itemName } from '../../i18n/format';
import { FormButton, type Fields } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';
import { Card, Page } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { Empty, Failure, Loaded, Notice } from '../../ui/states';
import { Grid } from './Grid';
import { AddStudent } from './roster';
import { consistencyToken } from './scorecards';

const pageSize = 50;

const completions = ['COMPLETION_INCOMPLETE', 'COMPLETION_ABSENT', 'COMPLETION_EXEMPT', 'COMPLETION_COMPLETE'] as const;

export function ResultsPage() {
  const caller = useCaller();
  const [address] = useAddress();
  return (
    <WithCampaign title={t('nav.results')}>
      {(setting) => {
        const school = caller.school ?? setting.schools.find(({ id }) => id === address.school) ?? setting.schools[0];
        if (school) return <Results setting={setting} school={school} />;
        return (
          <Page title={t('nav.results')}>
            <Card>
              <Empty title={t('schools.none')}>
                <Link href="/schools">{t('schools.new')}</Link>
              </Empty>
            </Card>
          </Page>
        );
      }}
    </WithCampaign>
  );
}

/** Returns a text once it has stopped changing. */
function useSettled(text: string) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), 250);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

function Results({ setting: { campaign, standard, schools }, school }: { setting: Setting; school: School }) {
  const isAdmin = useCaller().role === 'ROLE_ADMIN';
  const [address, change] = useAddress();
  const [typed, setTyped] = useState('');
  const search = useSettled(typed.trim());
  const path = { campaign_id: campaign.id };
  const place = { school_id: school.id, grade: address.grade, class_name: address.class };
  const filter = { ...place, search, completion: completions.find((completion) => completion === address.show) };
  const classes = useClasses(campaign.id, school.id);
  const { query, paging } = usePages(
    ['scorecards', campaign.id, filter],
    pageSize,
    (page) =>
      api.GET('/v1/campaigns/{campaign_id}/scorecards', {
        params: { path, query: { ...page, ...filter, consistency_token: consistencyToken(campaign.id) } },
      }),
    (page) => page.scorecards,
  );

  const chosen = classes.data?.filter(
    (c) => (!place.grade || c.grade === place.grade) && (!place.class_name || c.class_name === place.class_name),
  );
  const sum = (count: 'enrolled' | 'incomplete') => chosen?.reduce((total, c) => total + c[count], 0) ?? 0;
  const title = [campaign.name, school.name, place.grade && className(place)].filter(Boolean).join(' · ');

  const download = async (field: Fields) => {
    const format = field('format') === 'csv' ? 'EXPORT_FORMAT_CSV' : 'EXPORT_FORMAT_XLSX';
    const file = await answer(
      api.GET('/v1/campaigns/{campaign_id}/export', { params: { path, query: { ...place, format } }, ...asFile }),
    );
    saveFile(file, `${title}.${field('format')}`);
  };

  return (
    <Page
      title={t('nav.results')}
      lead={
        <>
          {school.name}
          {chosen && ` · ${t('results.enrolled', { count: sum('enrolled') })}`}
          {sum('incomplete') > 0 && (
            <>
              {' · '}
              <Link href={addressOf('/results', { ...address, show: 'COMPLETION_INCOMPLETE' })}>
                {t('results.untested', { count: sum('incomplete') })}
              </Link>
            </>
          )}
        </>
      }
      actions={
        <>
          <AddStudent campaign={campaign} standard={standard} place={place} />
          <FormButton label={t('export')} icon="download" lead={title} submit={t('download')} onSubmit={download}>
            <Select
              label={t('format')}
              name="format"
              options={[
                ['xlsx', t('results.asWorkbook')],
                ['csv', t('results.asCSV')],
              ]}
            />
          </FormButton>
        </>
      }
    >
      <div className="filters">
        <CampaignSelect campaign={campaign} />
        {isAdmin && (
          <Select
            label={t('school')}
            value={school.id}
            options={schoolOptions(schools)}
            onChange={(id) => change({ school: id, grade: 0, class: '' })}
          />
        )}
        <Select
          label={t('class')}
          value={classKey(place.grade, place.class_name)}
          options={[
            ...new Map([
              ['', t('all')],
              ...[...(classes.data ?? []), ...(place.grade ? [place] : [])].map(
                (c) => [classKey(c.grade, c.class_name), className(c)] as const,
              ),
            ]),
          ]}
          onChange={(key) => change(classOfKey(key))}
        />
        <Select
          label={t('results.show')}
          value={address.show}
          options={[
            ['', t('results.everyone')],
            ...completions.map((completion) => [completion, t(`completion.${completion}`)] as const),
          ]}
          onChange={(show) => change({ show })}
        />
        <Select
          label={t('item')}
          value={address.item}
          options={[
            ['', t('all')],
            ...standard.items.filter((item) => !item.derived).map((item) => [item.code, itemName(item)] as const),
          ]}
          onChange={(item) => change({ item })}
        />
        <Input
          label={t('search')}
          type="search"
          placeholder={t('results.searchHint')}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </div>
      {campaign.locked && <Notice>{t('error.CAMPAIGN_LOCKED')}</Notice>}
      <Failure error={!query.error && classes.error} retry={classes.refetch} />
      <Loaded query={query}>
        {({ rows }) =>
          rows.length > 0 ? (
            <Grid key={campaign.id} cards={rows} standard={standard} onlyItem={address.item} locked={campaign.locked} />
          ) : (
            <Card>
              {classes.data?.length === 0 ? (
                <Empty title={t('results.none')}>
                  <Link href={addressOf('/import', { campaign: campaign.id, school: address.school })}>{t('import.title')}</Link>
                </Empty>
              ) : (
                <Empty title={t('results.noMatch')} />
              )}
            </Card>
          )
        }
      </Loaded>
      <Pager paging={paging} />
    </Page>
  );
}
