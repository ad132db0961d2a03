import { useState } from 'react';
import { Link } from 'wouter';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, useSchools } from '../../api/queries';
import { regionsOf } from '../../domain/options';
import { pageUrl } from '../../domain/urlParams';
import type { School } from '../../generated/api';
import { t } from '../../i18n';
import { FormButton } from '../../ui/buttons';
import { type FieldReader } from '../../ui/dialogs';
import { Input } from '../../ui/fields';
import { Card, Page } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';

async function save(field: FieldReader, school?: School) {
  const body = { name: field('name'), region: field('region') };
  await unwrap(
    school
      ? api.PATCH('/v1/schools/{school_id}', { params: { path: { school_id: school.id } }, body })
      : api.POST('/v1/schools', { body: { ...body, code: field('code') } }),
  );
  await invalidateQueries('schools');
}

export function SchoolsPage() {
  const schools = useSchools();
  const [search, setSearch] = useState('');
  const searchText = search.trim().toLowerCase();
  const matches = (school: School) =>
    [school.code, school.name, school.region].some((text) => text.toLowerCase().includes(searchText));
  const { rows, paging } = usePagedRows(schools.data?.filter(matches) ?? [], 25);
  return (
    <Page
      title={t('nav.schools')}
      subtitle={schools.data && t('schools.count', { count: schools.data.length })}
      actions={
        <FormButton label={t('schools.new')} icon="add" variant="primary" submitLabel={t('create')} onSubmit={save}>
          <Input label={t('schools.code')} hint={t('schools.codeHint')} name="code" required />
          <Input label={t('name')} name="name" required />
          <Input label={t('region')} name="region" list="regions" />
        </FormButton>
      }
    >
      <datalist id="regions">
        {regionsOf(schools.data ?? []).map((region) => (
          <option key={region} value={region} />
        ))}
      </datalist>
      <div className="filters">
        <Input label={t('search')} type="search" value={search} onChange={(event) => setSearch(event.target.value)} />
      </div>
      <Card>
        <WithQuery query={schools}>
          {(all) =>
            rows.length === 0 ? (
              <EmptyState title={t(all.length === 0 ? 'schools.none' : 'schools.noMatch')} />
            ) : (
              <Table
                stackOnPhone
                rows={rows}
                rowKey={({ id }) => id}
                columns={[
                  { title: t('name'), cell: ({ id, name }) => <Link href={pageUrl('/reports', { school: id })}>{name}</Link> },
                  { title: t('schools.code'), cell: ({ code }) => code },
                  { title: t('region'), cell: ({ region }) => region },
                  {
                    title: t('actions'),
                    kind: 'actions',
                    cell: (school) => (
                      <FormButton
                        label={t('edit')}
                        variant="quiet"
                        title={school.code}
                        submitLabel={t('save')}
                        onSubmit={(field) => save(field, school)}
                      >
                        <Input label={t('name')} name="name" defaultValue={school.name} required />
                        <Input
                          label={t('region')}
                          hint={t('schools.regionHint')}
                          name="region"
                          list="regions"
                          defaultValue={school.region}
                        />
                      </FormButton>
                    ),
                  },
                ]}
              />
            )
          }
        </WithQuery>
        <Pager paging={paging} />
      </Card>
    </Page>
  );
}
