import { useState } from 'react';
import { Link } from 'wouter';
import { useAbilities } from '../../api/abilities';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, useSchools } from '../../api/queries';
import { pathOf, useRegions } from '../../api/regions';
import { pageUrl, useUrlParams } from '../../domain/urlParams';
import type { School } from '../../generated/api';
import { t } from '../../i18n';
import { DialogButton, FormButton } from '../../ui/buttons';
import { type FieldReader } from '../../ui/dialogs';
import { Input, Tabs } from '../../ui/fields';
import { Card, Page } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { CorrectRegionDialog, CreateSchoolDialog, DeleteSchoolDialog, MoveSchoolDialog } from './dialogs';
import { HiddenSchools } from './HiddenSchools';
import { CreateRegionDialog } from './regionDialogs';
import { Regions } from './Regions';

export function SchoolsPage() {
  const schools = useSchools().data;
  const regions = useRegions().data ?? [];
  const [{ tab }, updateUrlParams] = useUrlParams();
  return (
    <Page
      title={t('nav.schools')}
      subtitle={schools && t('schools.count', { count: schools.length })}
      actions={
        tab === 'regions' ? (
          <DialogButton label={t('regions.new')} icon="add" variant="primary">
            {(close) => <CreateRegionDialog onClose={close} />}
          </DialogButton>
        ) : (
          <DialogButton label={t('schools.new')} icon="add" variant="primary">
            {(close) => <CreateSchoolDialog onClose={close} />}
          </DialogButton>
        )
      }
    >
      <datalist id="regions">
        {regions.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div>
        <Tabs
          label={t('nav.schools')}
          value={tab}
          options={[
            ['', t('nav.schools')],
            ['regions', t('regions.title')],
          ]}
          onChange={(name) => updateUrlParams({ tab: name })}
        />
      </div>
      {tab === 'regions' ? <Regions /> : <SchoolList />}
    </Page>
  );
}

function SchoolList() {
  const schools = useSchools();
  const { isAdmin } = useAbilities();
  const [search, setSearch] = useState('');
  const searchText = search.trim().toLowerCase();
  const matches = (school: School) =>
    [school.code, school.name, school.region].some((text) => text.toLowerCase().includes(searchText));
  const { rows, paging } = usePagedRows(schools.data?.filter(matches) ?? [], 25);
  return (
    <>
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
                  { title: t('actions'), kind: 'actions', cell: (school) => <Actions school={school} /> },
                ]}
              />
            )
          }
        </WithQuery>
        <Pager paging={paging} />
      </Card>
      {isAdmin && <HiddenSchools />}
    </>
  );
}

function Actions({ school }: { school: School }) {
  const { isAdmin, mayManageRegion } = useAbilities();
  if (!mayManageRegion(pathOf(useRegions().data ?? [], school.region))) return null;
  const RegionDialog = isAdmin ? CorrectRegionDialog : MoveSchoolDialog;
  const rename = async (field: FieldReader) => {
    await unwrap(
      api.PATCH('/v1/schools/{school_id}', { params: { path: { school_id: school.id } }, body: { name: field('name') } }),
    );
    await invalidateQueries('schools');
  };
  return (
    <>
      <FormButton label={t('rename')} variant="quiet" subtitle={school.code} submitLabel={t('save')} onSubmit={rename}>
        <Input label={t('name')} name="name" defaultValue={school.name} required />
      </FormButton>
      <DialogButton label={t('schools.correctRegion')} variant="quiet">
        {(close) => <RegionDialog school={school} onClose={close} />}
      </DialogButton>
      {isAdmin && (
        <DialogButton label={t('delete')} variant="quiet">
          {(close) => <DeleteSchoolDialog school={school} onClose={close} />}
        </DialogButton>
      )}
    </>
  );
}
