import { useState } from 'react';
import { api, ApiError, saveFile, sendFileRequest, unwrap } from '../api/client';
import { useItems } from '../api/queries';
import type { FilledTemplate, FillProblem, FillProblemGroup } from '../generated/api';
import { findMessage, t, translateName } from '../i18n';
import { classLabel, formatList, formatNumber, gradeLabel, itemLabelByCode } from '../i18n/format';
import { decodeBase64 } from '../lib/base64';
import { DialogButton } from '../ui/buttons';
import { FormDialog } from '../ui/dialogs';
import { Input } from '../ui/fields';
import { Pager, usePagedRows } from '../ui/paging';
import { Notice } from '../ui/states';
import { Table } from '../ui/Table';

const maxFileBytes = 8 * 1024 * 1024;

interface Props {
  campaignId: number;
  schoolId: number;
  /** Names the campaign and the school. */
  subtitle: string;
}

export function FillTemplateButton(props: Props) {
  return (
    <DialogButton label={t('fill.title')} icon="download">
      {(close) => <FillTemplateDialog {...props} onClose={close} />}
    </DialogButton>
  );
}

/** Fills the national platform's template with a school's results: choose the file, read what to check, download it. */
function FillTemplateDialog({ campaignId, schoolId, subtitle, onClose }: Props & { onClose: () => void }) {
  const [file, setFile] = useState<File>();
  const [filled, setFilled] = useState<FilledTemplate>();

  const submit = async () => {
    if (!file) return;
    if (filled) saveFile(decodeBase64(filled.file), `${t('fill.fileName', { name: file.name.replace(/\.\w+$/, '') })}.xlsx`);
    else setFilled(await fillTemplate(campaignId, schoolId, file));
  };

  return (
    <FormDialog
      title={t('fill.title')}
      subtitle={subtitle}
      wide={!!filled}
      submitLabel={t(filled ? 'fill.download' : 'fill.submit')}
      submitDisabled={filled?.matched_count === 0}
      cancelLabel={filled && t('close')}
      onSubmit={submit}
      keepOpen
      onClose={onClose}
      extraButton={
        filled && (
          <button type="button" className="quiet" onClick={() => setFilled(undefined)}>
            {t('back')}
          </button>
        )
      }
    >
      <div className="form-step" hidden={!!filled}>
        <Input
          label={t('fill.file')}
          hint={t('fill.fileHint')}
          type="file"
          accept=".xlsx,.xls,.csv"
          required
          onChange={(event) => setFile(event.target.files?.[0])}
        />
      </div>
      {filled && <Outcome filled={filled} />}
    </FormDialog>
  );
}

async function fillTemplate(campaign_id: number, school_id: number, file: File) {
  if (file.size > maxFileBytes) throw new ApiError('TEMPLATE_TOO_LARGE', '');
  // A browser refuses to read a file that has changed since it was chosen. In an upload, that looks like a network error.
  const content = await file.arrayBuffer().catch(() => {
    throw new ApiError('FILE_CHANGED', '');
  });
  const form = new FormData();
  form.set('file', new Blob([content]));
  return unwrap(
    api.POST('/v1/campaigns/{campaign_id}/template:fill', {
      params: { path: { campaign_id }, query: { school_id } },
      body: { file: file.name },
      bodySerializer: () => form,
      fetch: sendFileRequest,
    }),
  );
}

function Outcome({ filled: { row_count, matched_count, value_count, problem_groups } }: { filled: FilledTemplate }) {
  return (
    <>
      {matched_count === 0 ? (
        <Notice tone="danger">{t('fill.noneMatched')}</Notice>
      ) : (
        <Notice tone={problem_groups.length > 0 ? 'warning' : 'success'}>
          {t('fill.summary', { matched: matched_count, rows: row_count, values: value_count })}
        </Notice>
      )}
      {problem_groups.map((group, index) => (
        <ProblemGroup key={group.kind} group={group} open={index === 0} />
      ))}
    </>
  );
}

function ProblemGroup({ group: { kind, count, problems }, open }: { group: FillProblemGroup; open: boolean }) {
  const items = useItems().data ?? [];
  const { rows, paging } = usePagedRows(problems, 10);
  const has = (value: (problem: FillProblem) => unknown) => problems.some(value);
  const hasSeveralSheets = new Set(problems.map(({ sheet }) => sheet)).size > 1;
  const placeOf = (problem: FillProblem) =>
    problem.row
      ? [
          hasSeveralSheets && problem.sheet,
          problem.column ? problem.column + String(problem.row) : t('fill.row', { row: problem.row }),
        ]
          .filter(Boolean)
          .join(' · ')
      : classLabel(problem);
  const describe = (value: string) => {
    if (kind === 'FILL_PROBLEM_KIND_SEX_DIFFERS') return t(value === 'M' ? 'sex.SEX_MALE' : 'sex.SEX_FEMALE');
    if (kind === 'FILL_PROBLEM_KIND_GRADE_DIFFERS') return gradeLabel(Number(value));
    return findMessage('status', `RESULT_STATUS_${value.toUpperCase()}`) ?? value;
  };
  return (
    <details open={open}>
      <summary>
        {translateName('fillProblem', kind.replace('FILL_PROBLEM_KIND_', ''))} · {formatNumber(count)}
      </summary>
      <Table
        stackOnPhone
        rows={rows}
        columns={[
          { title: t('student'), cell: ({ student_name, student_no }) => `${student_name} ${student_no}` },
          { title: t('fill.place'), cell: placeOf },
          has((problem) => problem.items.length) && {
            title: t('item'),
            kind: 'wide',
            cell: (problem) => formatList(problem.items.map((code) => itemLabelByCode(items, code))),
          },
          has((problem) => problem.template_value) && {
            title: t('fill.inTemplate'),
            cell: (problem) => describe(problem.template_value),
          },
          has((problem) => problem.campaign_value) && {
            title: t('fill.inCampaign'),
            cell: (problem) => describe(problem.campaign_value),
          },
        ]}
      />
      <Pager paging={paging} />
      {count > problems.length && <p className="muted">{t('firstListed', { count: problems.length })}</p>}
    </details>
  );
}
