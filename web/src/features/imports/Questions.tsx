import type { ReactElement } from 'react';
import { gradeOptions, sexOptions } from '../../domain/options';
import type { ImportDetails, ImportProblem, ImportSheet, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { fieldsOf } from '../../ui/dialogs';
import { Check as Checkbox, Input, Select } from '../../ui/fields';
import type { Check } from './ImportJob';
import type { Answers } from './upload';

interface Props {
  check: Check;
  busy: boolean;
  details: ImportDetails;
  standard: Standard;
  sheets: ImportSheet[];
  problems: ImportProblem[];
}

const encodings = ['gb18030', 'big5', 'windows-1252', 'utf-8'] as const;

/** Asks for what the file leaves open. Each answer checks the file again, so that what is confirmed has been seen. */
export function Questions({ check: { answers, again }, busy, details, standard, sheets, problems }: Props) {
  const answer = (given: Answers) => again({ ...answers, ...given });
  const blocking = new Set(problems.filter(({ severity }) => severity === 'PROBLEM_SEVERITY_ERROR').map(({ option }) => option));
  if (details.kept_count > 0) blocking.add('overwrite');
  const unsaid = (name: keyof Answers) => t(blocking.has(name) ? 'choose' : 'question.unsaid');
  const headers = answers.columns ?? sheets.flatMap(({ tables }) => tables)[0]?.columns.map(({ header }) => header || '-');

  const controls: Record<keyof Answers, ReactElement | false> = {
    encoding: (
      <Select
        label={t('question.encoding')}
        value={answers.encoding ?? ''}
        options={[['', unsaid('encoding')], ...encodings.map((name) => [name, t(`encoding.${name}`)] as const)]}
        onChange={(encoding) => answer({ encoding })}
      />
    ),
    grade: (
      <Select
        label={t('question.grade')}
        value={answers.grade ?? 0}
        options={[[0, unsaid('grade')], ...gradeOptions(standard)]}
        onChange={(grade) => answer({ grade })}
      />
    ),
    sex: (
      <Select
        label={t('question.sex')}
        value={answers.sex ?? 'SEX_UNSPECIFIED'}
        options={[['SEX_UNSPECIFIED', unsaid('sex')], ...sexOptions()]}
        onChange={(sex) => answer({ sex })}
      />
    ),
    run_time: (
      <Select
        label={t('question.run_time')}
        value={answers.run_time ?? 'RUN_TIME_FORM_UNSPECIFIED'}
        options={[
          ['RUN_TIME_FORM_UNSPECIFIED', unsaid('run_time')],
          ['RUN_TIME_FORM_MMSS', t('question.mmss')],
          ['RUN_TIME_FORM_SECONDS', t('question.seconds')],
        ]}
        onChange={(run_time) => answer({ run_time })}
      />
    ),
    sheet: sheets.length > 1 && (
      <Select
        label={t('question.sheet')}
        value={answers.sheet ?? ''}
        options={[['', t('all')], ...sheets.map(({ name }) => [name, name] as const)]}
        onChange={(sheet) => answer({ sheet })}
      />
    ),
    overwrite: (
      <Checkbox
        label={t('question.overwrite')}
        checked={!!answers.overwrite}
        onChange={(event) => answer({ overwrite: event.target.checked })}
      />
    ),
    columns: (
      <form
        className="columns"
        onSubmit={(event) => {
          event.preventDefault();
          const text = fieldsOf(event.currentTarget)('columns');
          answer({ columns: text ? text.split(/[,，、\t]/).map((name) => name.trim() || '-') : undefined });
        }}
      >
        <Input label={t('question.columns')} hint={t('question.columnsHint')} name="columns" defaultValue={headers?.join(', ')} />
        <button>{t('question.again')}</button>
      </form>
    ),
  };

  const names = (Object.keys(controls) as (keyof Answers)[]).filter((name) => controls[name]);
  const asked = names.filter((name) => blocking.has(name) || answers[name]);
  const group = (some: (keyof Answers)[]) => (
    <fieldset className="questions" disabled={busy}>
      {some.map((name) => (
        <div key={name} className={`question-${name}`}>
          {controls[name]}
        </div>
      ))}
    </fieldset>
  );
  return (
    <>
      {asked.length > 0 && <div className={asked.some((name) => blocking.has(name)) ? 'asking' : undefined}>{group(asked)}</div>}
      <details>
        <summary>{t('question.more')}</summary>
        {group(names.filter((name) => !asked.includes(name)))}
      </details>
    </>
  );
}
