import { Link } from 'wouter';
import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import { MergeDialog } from '../../domain/MergeDialog';
import { describeNumbers } from '../../domain/students';
import type { Student } from '../../generated/api';
import { t } from '../../i18n';
import { DialogButton } from '../../ui/buttons';
import { Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';

export function Duplicates({ school }: { school: number }) {
  return (
    <Card title={t('students.tab.duplicates')} note={t('duplicates.note')}>
      {school ? <Pairs school={school} /> : <EmptyState title={t('duplicates.chooseSchool')} />}
    </Card>
  );
}

function Pairs({ school }: { school: number }) {
  const { query, paging } = usePagedQuery(
    ['students', 'duplicates', school],
    20,
    (page) => api.GET('/v1/students:duplicates', { params: { query: { ...page, school_id: school } } }),
    (page) => page.duplicates.flatMap(({ student, other, reason }) => (student && other ? [{ student, other, reason }] : [])),
  );
  return (
    <>
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <EmptyState title={t('duplicates.none')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ student, other }) => `${student.id}/${other.id}`}
              columns={[
                { title: t('duplicates.newer'), cell: ({ student }) => <StudentLink student={student} /> },
                { title: t('duplicates.older'), cell: ({ other }) => <StudentLink student={other} /> },
                { title: t('duplicates.why'), kind: 'wide', cell: ({ reason }) => t(`duplicates.${reason}`) },
                {
                  title: t('actions'),
                  kind: 'actions',
                  cell: ({ student, other }) => (
                    <DialogButton label={t('duplicates.review')} variant="quiet">
                      {(close) => <MergeDialog student={student} into={other} onClose={close} />}
                    </DialogButton>
                  ),
                },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
    </>
  );
}

function StudentLink({ student }: { student: Student }) {
  return (
    <span className="two-lines">
      <Link href={`/students/${student.id}`}>{student.name || t('notGiven')}</Link>
      <small className="muted">{describeNumbers(student)}</small>
    </span>
  );
}
