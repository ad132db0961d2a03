import type { ReactElement } from 'react';
import { gradeOptions, sexOptions } from '../../domain/options';
import type { ImportDetails, ImportProblem, ImportSheet, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { fieldReaderOf } from '../../ui/dialogs';
import { Checkbox, Input, Select } from '../../ui/fields';
import type { DryRunActions } from './ImportOutcome';
import { RetakeChoice } from './RetakeChoice';
import type { Answers } from './upload';

interface Props {
  dryRunActions: DryRunActions;
  busy: boolean;
  details: ImportDetails;
  standard: Standard;
  sheets: ImportSheet[];
  problems: ImportProblem[];
}

/** The columns and the picks have parts of the page to themselves. */
type Question = Exclude<keyof Answers, 'mapping' | 'picks' | 'retake'>;

const encodings = ['gb18030', 'big5', 'windows-1252', 'utf-8'] as const;

/** Asks for what the file does not say. Each answer repeats the dry run, so the user sees its effect before confirming. */
export function Questions({ dryRunActions: { answers, repeat }, busy, details, standard, sheets, problems }: Props) {
  const needsAnswer = new Set(
    problems.filter(({ severity }) => severity === 'PROBLEM_SEVERITY_ERROR').map(({ option }) => option),
  );
  needsAnswer.delete('columns');
  if (details.kept_count > 0) needsAnswer.add('overwrite');
  if (details.file_warnings.some(({ code }) => code === 'RENUMBER_NEEDED')) needsAnswer.add('renumber');
  const unansweredLabel = (name: Question) => t(needsAnswer.has(name) ? 'choose' : 'question.asInFile');
  const headers = answers.columns ?? sheets.flatMap(({ tables }) => tables)[0]?.columns.map(({ header }) => header || '-');

  const controls: Record<Question, ReactElement | false> = {
    encoding: (
      <Select
        label={t('question.encoding')}
        value={answers.encoding ?? ''}
        options={[['', unansweredLabel('encoding')], ...encodings.map((name) => [name, t(`encoding.${name}`)] as const)]}
        onChange={(encoding) => repeat({ encoding })}
      />
    ),
    grade: (
      <Select
        label={t('question.grade')}
        value={answers.grade ?? 0}
        options={[[0, unansweredLabel('grade')], ...gradeOptions(standard)]}
        onChange={(grade) => repeat({ grade })}
      />
    ),
    sex: (
      <Select
        label={t('question.sex')}
        value={answers.sex ?? 'SEX_UNSPECIFIED'}
        options={[['SEX_UNSPECIFIED', unansweredLabel('sex')], ...sexOptions()]}
        onChange={(sex) => repeat({ sex })}
      />
    ),
    run_time: (
      <Select
        label={t('question.run_time')}
        value={answers.run_time ?? 'RUN_TIME_FORM_UNSPECIFIED'}
        options={[
          ['RUN_TIME_FORM_UNSPECIFIED', unansweredLabel('run_time')],
          ['RUN_TIME_FORM_MMSS', t('question.mmss')],
          ['RUN_TIME_FORM_SECONDS', t('question.seconds')],
        ]}
        onChange={(run_time) => repeat({ run_time })}
      />
    ),
    sheet: sheets.length > 1 && (
      <Select
        label={t('question.sheet')}
        value={answers.sheet ?? ''}
        options={[['', t('all')], ...sheets.map(({ name }) => [name, name] as const)]}
        onChange={(sheet) => repeat({ sheet })}
      />
    ),
    keep_best: <RetakeChoice answers={answers} onChange={repeat} />,
    whole_roster: (
      <Checkbox
        label={t('question.whole_roster')}
        checked={!!answers.whole_roster}
        onChange={(event) => repeat({ whole_roster: event.target.checked })}
      />
    ),
    renumber: (
      <Checkbox
        label={t('question.renumber')}
        checked={!!answers.renumber}
        onChange={(event) => repeat({ renumber: event.target.checked })}
      />
    ),
    overwrite: (
      <Checkbox
        label={t('question.overwrite')}
        checked={!!answers.overwrite}
        onChange={(event) => repeat({ overwrite: event.target.checked })}
      />
    ),
    columns: (
      <form
        className="column-names-form"
        onSubmit={(event) => {
          event.preventDefault();
          const text = fieldReaderOf(event.currentTarget)('columns');
          repeat({ columns: text ? text.split(/[,，、\t]/).map((name) => name.trim() || '-') : undefined });
        }}
      >
        <Input label={t('question.columns')} hint={t('question.columnsHint')} name="columns" defaultValue={headers?.join(', ')} />
        <button>{t('question.checkAgain')}</button>
      </form>
    ),
  };

  const names = (Object.keys(controls) as Question[]).filter((name) => controls[name]);
  const isRelevant = (name: Question) =>
    (name === 'keep_best' && (details.results_changed > 0 || answers.retake)) ||
    (name === 'whole_roster' && sheets.some(({ state }) => state === 'roster')) ||
    (name !== 'columns' && answers[name]);
  const mainQuestions = names.filter((name) => needsAnswer.has(name) || isRelevant(name));
  const renderQuestions = (questions: Question[]) => (
    <fieldset className="questions" disabled={busy}>
      {questions.map((name) => (
        <div key={name} className={`question-${name}`}>
          {controls[name]}
        </div>
      ))}
    </fieldset>
  );
  return (
    <>
      {mainQuestions.length > 0 && (
        <div className={mainQuestions.some((name) => needsAnswer.has(name)) ? 'needs-answer' : undefined}>
          {renderQuestions(mainQuestions)}
        </div>
      )}
      <details>
        <summary>{t('question.more')}</summary>
        {renderQuestions(names.filter((name) => !mainQuestions.includes(name)))}
      </details>
    </>
  );
}
