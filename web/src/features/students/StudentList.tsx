import { Link } from 'wouter';
import { useAbilities } from '../../api/abilities';
import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import { useStudentSearch } from '../../api/students';
import { FindAndMergeDialog } from '../../domain/MergeDialog';
import { CorrectStudent, useSchoolName } from '../../domain/students';
import type { Student } from '../../generated/api';
import { t } from '../../i18n';
import { DialogButton } from '../../ui/buttons';
import { Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';

/** Lists the students that match a search, or else all students. `school` is 0 for every school. */
export function StudentList({ school, searchText }: { school: number; searchText: string }) {
  return <Card>{searchText ? <Matches school={school} searchText={searchText} /> : <Everyone school={school} />}</Card>;
}

function Matches({ school, searchText }: { school: number; searchText: string }) {
  return (
    <WithQuery query={useStudentSearch(searchText, school)}>
      {({ students, hasMore }) =>
        students.length === 0 ? (
          <EmptyState title={t('students.noMatch')}>{t(school ? 'students.searchHint' : 'students.searchAllHint')}</EmptyState>
        ) : (
          <>
            <StudentTable students={students} showSchool={!school} />
            {hasMore && <p className="muted help">{t('students.more')}</p>}
          </>
        )
      }
    </WithQuery>
  );
}

function Everyone({ school }: { school: number }) {
  const { query, paging } = usePagedQuery(
    ['students', 'all', school],
    20,
    (page) => api.GET('/v1/students', { params: { query: { ...page, school_id: school } } }),
    (page) => page.students,
  );
  return (
    <>
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? <EmptyState title={t('students.none')} /> : <StudentTable students={rows} showSchool={!school} />
        }
      </WithQuery>
      <Pager paging={paging} />
    </>
  );
}

function StudentTable({ students, showSchool }: { students: Student[]; showSchool: boolean }) {
  const schoolName = useSchoolName();
  const { hasWholeSchool } = useAbilities();
  return (
    <Table
      stackOnPhone
      rows={students}
      rowKey={({ id }) => id}
      columns={[
        { title: t('field.name'), cell: ({ id, name }) => <Link href={`/students/${id}`}>{name || t('notGiven')}</Link> },
        { title: t('field.national_no'), cell: ({ national_no }) => national_no },
        { title: t('field.local_no'), cell: ({ local_no }) => local_no },
        showSchool && { title: t('school'), cell: ({ school_id }) => schoolName(school_id) },
        {
          title: t('actions'),
          kind: 'actions',
          cell: (student) => (
            <>
              <CorrectStudent student={student} variant="quiet" />
              {hasWholeSchool(student.school_id) && (
                <DialogButton label={t('merge.submit')} variant="quiet">
                  {(close) => <FindAndMergeDialog student={student} onClose={close} />}
                </DialogButton>
              )}
            </>
          ),
        },
      ]}
    />
  );
}
