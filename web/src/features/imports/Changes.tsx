import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { usePagedQuery, useSchools } from '../../api/queries';
import { findSchoolLabel, schoolLabel } from '../../domain/schools';
import type { ImportChange, ImportChangeKind, ImportDetails, Item, School } from '../../generated/api';
import { findMessage, t, translateName } from '../../i18n';
import { classLabel, formatValueWithUnit, gradeLabel, itemLabelByCode } from '../../i18n/format';
import { unique } from '../../lib/unique';
import { Pager } from '../../ui/paging';
import { WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import type { CountName } from './Counts';
import { CountWithLines, linesPerPage, StudentName, ValueChange } from './lines';

type Kind = ImportChangeKind extends infer Name ? (Name extends `IMPORT_CHANGE_KIND_${infer Short}` ? Short : never) : never;

interface Group {
  count: CountName;
  /** The lines of a `grave` change start open in a dry run. An `unusual` change only gets a coloured count. */
  weight?: 'grave' | 'unusual';
  describe?: (change: ImportChange, items: Item[], schools: School[]) => ReactNode;
}

const orNotGiven = (text: string) => text || t('notGiven');

const describeWith =
  (format: (value: string) => string) =>
  ({ old_value, new_value }: ImportChange) => <ValueChange from={format(old_value)} to={format(new_value)} />;

function formatResult(value: string, { item: code }: ImportChange, items: Item[]) {
  const item = items.find((candidate) => candidate.code === code);
  return (
    findMessage('status', `RESULT_STATUS_${value.toUpperCase()}`) ?? (item ? formatValueWithUnit(item, Number(value)) : value)
  );
}

const describeSex = (sex?: string) => t(sex === 'M' ? 'sex.SEX_MALE' : 'sex.SEX_FEMALE');

const describeClass = ({ params }: ImportChange, class_name: string) => classLabel({ grade: Number(params.grade), class_name });

/** Says whom a roster gave the row to, and which roster that was if it is an earlier campaign's. */
function describeMatch(change: ImportChange) {
  const { sex, by, campaign_name } = change.params;
  return [
    describeClass(change, change.params.class ?? ''),
    describeSex(sex),
    by && translateName('matchedBy', by),
    campaign_name && t('importChange.fromRoster', { campaign: campaign_name }),
  ]
    .filter(Boolean)
    .join(' · ');
}

function describeReplaced(change: ImportChange, items: Item[]) {
  const format = (value: string) => formatResult(value, change, items);
  return change.old_value === change.new_value
    ? t('importChange.newDetails', { status: format(change.new_value) })
    : describeWith(format)(change);
}

function describeKept(change: ImportChange, items: Item[]) {
  return t('importChange.kept', {
    kept: formatResult(change.old_value, change, items),
    file: formatResult(change.new_value, change, items),
  });
}

/** Counts the results that leave or come back with a student, if there are any. */
const describeResults = ({ params }: ImportChange) =>
  Number(params.results) > 0 && t('importChange.withResults', { count: Number(params.results) });

const presentSchoolOf = ({ params, old_value: code }: ImportChange, schools: School[]) =>
  schoolLabel({ code, name: params.school_name ?? code }, schools);

/** The kinds of change, in the order that they are shown. */
const groups: Record<Exclude<Kind, 'UNSPECIFIED'>, Group> = {
  TRANSFER: {
    count: 'students_transferred',
    weight: 'grave',
    describe: (change, _, schools) => (
      <ValueChange
        from={presentSchoolOf(change, schools)}
        to={t(change.school_code ? 'importChange.rowSchool' : 'importChange.thisSchool')}
      />
    ),
  },
  OTHER_SCHOOL: {
    count: 'students_of_other_schools',
    weight: 'grave',
    describe: (change, _, schools) => t('importChange.attends', { school: presentSchoolOf(change, schools) }),
  },
  RENAME: { count: 'students_renamed', weight: 'grave', describe: describeWith(orNotGiven) },
  LEFT: {
    count: 'students_left',
    weight: 'grave',
    describe: (change) =>
      [t(change.row ? 'importChange.markedInFile' : 'importChange.notInFile'), describeResults(change)]
        .filter(Boolean)
        .join(' · '),
  },
  RETURNED: { count: 'students_returned', weight: 'grave', describe: describeResults },
  REPEATS: {
    count: 'students_repeating',
    weight: 'unusual',
    describe: ({ new_value }) => t('importChange.staysIn', { grade: gradeLabel(Number(new_value)) }),
  },
  NUMBER_RELEASED: { count: 'numbers_released', weight: 'unusual', describe: describeWith(orNotGiven) },
  LIKELY_DUPLICATE: {
    count: 'likely_duplicates',
    weight: 'grave',
    describe: ({ params, old_value }) => t('importChange.mayBe', { name: params.name ?? '', number: old_value }),
  },
  NEW_CLASS: {
    count: 'classes_created',
    weight: 'unusual',
    describe: (change) => (
      <span>
        <strong>{describeClass(change, change.new_value)}</strong>{' '}
        {change.old_value && t('importChange.mayMeanClass', { class: describeClass(change, change.old_value) })}
      </span>
    ),
  },
  KEPT_OUT: {
    count: 'rows_kept_out',
    weight: 'unusual',
    describe: ({ params }) => translateName('keptOut', params.reason ?? ''),
  },
  NUMBER: {
    count: 'numbers_changed',
    weight: 'unusual',
    describe: (change) => (
      <span>
        {translateName('field', change.params.field ?? '')} {describeWith(orNotGiven)(change)}
      </span>
    ),
  },
  GRADE: { count: 'grades_changed', weight: 'unusual', describe: describeWith((grade) => gradeLabel(Number(grade))) },
  CLASS: { count: 'classes_changed', weight: 'unusual', describe: describeWith(orNotGiven) },
  SEX: {
    count: 'sexes_changed',
    weight: 'unusual',
    describe: describeWith(describeSex),
  },
  RESULT_CHANGED: {
    count: 'results_changed',
    weight: 'unusual',
    describe: describeReplaced,
  },
  SECOND_RETAKE: { count: 'second_retakes', weight: 'unusual', describe: describeReplaced },
  RESULT_RETAKEN: { count: 'results_retaken', describe: describeReplaced },
  RESULT_KEPT: {
    count: 'results_kept',
    weight: 'unusual',
    describe: describeKept,
  },
  RESULT_BETTER_KEPT: { count: 'results_better_kept', describe: describeKept },
  RESULT_CREATED: { count: 'results_created', describe: (change, items) => formatResult(change.new_value, change, items) },
  ENROLLED: { count: 'students_enrolled' },
  NEW_STUDENT: { count: 'students_created' },
  MATCHED_BY_PICK: { count: 'rows_matched_by_pick', describe: describeMatch },
  MATCHED_BY_NAME: { count: 'rows_matched_by_name', describe: describeMatch },
  MATCHED_BY_NUMBER: { count: 'rows_matched_by_number', describe: describeMatch },
};

interface Props {
  jobId: string;
  details: ImportDetails;
  items: Item[];
}

const isMatch = (kind: Kind) => kind.startsWith('MATCHED_');

/** Shows each kind of change that an import makes and each way that it matched rows, with its count and the lines behind it. */
export function Changes({ jobId, details, items }: Props) {
  const kinds = (Object.keys(groups) as (keyof typeof groups)[]).filter((kind) => details[groups[kind].count] > 0);
  const changes = kinds.filter((kind) => !isMatch(kind));
  const matches = kinds.filter(isMatch);
  const dryRun = !!details.options?.dry_run;
  // A school's first file makes all of its classes, and the server then gives no warning about them.
  const classesAreExpected = !details.file_warnings.some(({ code }) => code === 'NEW_CLASSES');
  const renderKind = (kind: keyof typeof groups) => {
    const group = groups[kind];
    const weight = kind === 'NEW_CLASS' ? (classesAreExpected ? undefined : 'grave') : group.weight;
    return (
      <CountWithLines
        key={kind}
        label={t(`importChange.${kind}`)}
        count={details[group.count]}
        tone={weight && (weight === 'grave' ? 'danger' : 'warning')}
        startsOpen={weight === 'grave' && dryRun}
      >
        <Lines jobId={jobId} kind={kind} count={details[group.count]} items={items} />
      </CountWithLines>
    );
  };
  return (
    <>
      {matches.length > 0 && (
        <div>
          <h3>{t('import.matches')}</h3>
          {details.rows_from_earlier_roster > 0 && (
            <p className="muted">{t('import.fromEarlierRoster', { count: details.rows_from_earlier_roster })}</p>
          )}
          {matches.map(renderKind)}
        </div>
      )}
      {changes.length > 0 ? (
        <div>
          <h3>{t(dryRun ? 'import.willChange' : 'import.didChange')}</h3>
          {changes.map(renderKind)}
        </div>
      ) : (
        details.rows_accepted > 0 && <p className="muted">{t('import.noChanges')}</p>
      )}
    </>
  );
}

/** The server keeps this many lines of each kind. */
const maxLines = 10_000;

function Lines({ jobId, kind, count, items }: { jobId: string; kind: keyof typeof groups; count: number; items: Item[] }) {
  const { query, paging } = usePagedQuery(
    ['importChanges', jobId, kind],
    linesPerPage,
    (page) =>
      api.GET('/v1/imports/{job_id}/changes', {
        params: { path: { job_id: jobId }, query: { ...page, kind: `IMPORT_CHANGE_KIND_${kind}` } },
      }),
    (page) => page.changes,
  );
  const { describe } = groups[kind];
  const schools = useSchools().data ?? [];
  return (
    <>
      <WithQuery query={query}>
        {({ rows }) => (
          <Table
            stackOnPhone
            rows={rows}
            columns={[
              kind !== 'NEW_CLASS' && {
                title: t('student'),
                cell: ({ name, national_no, local_no }) => <StudentName name={name} number={national_no || local_no} />,
              },
              rows.some(({ school_code }) => school_code) && {
                title: t('school'),
                cell: ({ school_code }) => findSchoolLabel(schools, school_code) ?? school_code,
              },
              rows.some(({ item }) => item) && { title: t('item'), cell: ({ item }) => itemLabelByCode(items, item) },
              !!describe && {
                title: t(isMatch(kind) ? 'import.matchedWith' : 'import.change'),
                kind: 'wide',
                cell: (change) => describe(change, items, schools),
              },
              unique(rows.map(({ sheet }) => sheet)).length > 1 && { title: t('import.sheet'), cell: ({ sheet }) => sheet },
              { title: t('import.row'), kind: 'number', cell: ({ row }) => row > 0 && row },
            ]}
          />
        )}
      </WithQuery>
      {count > maxLines && <p className="muted">{t('import.linesTruncated', { shown: maxLines })}</p>}
      <Pager paging={paging} />
    </>
  );
}
