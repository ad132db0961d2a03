import { useId, useState } from 'react';
import { ApiError, newRequestId } from '../../api/client';
import { refetch } from '../../api/queries';
import { resultOf } from '../../domain/scorecard';
import type { Item, Result, Scorecard } from '../../generated/api';
import { t, word } from '../../i18n';
import { explain, itemName } from '../../i18n/format';
import { entryText, readEntry, sameReading } from './cellText';
import { ConflictDialog, CorrectionDialog, HistoryDialog } from './dialogs';
import { fetchCard, writeResult, type Change } from './scorecards';
import { useUnsaved } from './unsaved';

/** Text that is not saved yet. */
interface Draft {
  text: string;
  base: Result | undefined;
  requestId: string;
  problem?: string;
}

type Step =
  | { name: 'typing' | 'saving' | 'history' }
  | { name: 'correcting'; change: Change }
  | { name: 'conflict'; change: Change; theirs: Result | undefined; reason: string };

interface Props {
  card: Scorecard;
  item: Item;
  locked: boolean;
  onCard: (card: Scorecard) => void;
}

/** One result. A first value is saved at once, and a correction after its reason. */
export function Cell({ card, item, locked, onCard }: Props) {
  const result = resultOf(card, item.code);
  const [draft, setDraft] = useState<Draft>();
  const [step, setStep] = useState<Step>({ name: 'typing' });
  const problemId = useId();
  const label = `${card.student_name || card.student_no}, ${itemName(item)}`;
  const onRefused = useUnsaved(draft && `${label}: ${draft.text}`, step.name === 'saving');

  const discard = () => {
    setDraft(undefined);
    setStep({ name: 'typing' });
  };

  const save = async (change: Change, reason: string) => {
    try {
      await writeResult(change, reason);
    } catch (error) {
      if (!(error instanceof ApiError) || error.transient) throw error;
      const current = await fetchCard(card);
      const theirs = resultOf(current, item.code);
      onCard(current);
      if (theirs?.version === change.base?.version) throw error;
      if (!sameReading(theirs, change.reading)) {
        onRefused();
        setStep({ name: 'conflict', change, theirs, reason });
        return;
      }
    }
    onCard(await fetchCard(card));
    discard();
    if (!change.base || change.reading.status === 'RESULT_STATUS_DELETED') void refetch('classes');
  };

  const commit = () => {
    if (!draft || step.name !== 'typing') return;
    const entry = readEntry(item, draft.text);
    if ('problem' in entry) {
      setDraft({ ...draft, problem: entry.problem });
    } else if (sameReading(draft.base, entry.reading)) {
      discard();
    } else {
      const change = { card, item, base: draft.base, reading: entry.reading, requestId: draft.requestId };
      setStep(draft.base ? { name: 'correcting', change } : { name: 'saving' });
      if (draft.base) return;
      save(change, '').catch((error: unknown) => {
        onRefused();
        setDraft({ ...draft, problem: `${t('entry.notSaved')} ${explain(error).text}` });
        setStep({ name: 'typing' });
      });
    }
  };

  return (
    <div className="cell">
      <input
        aria-label={label}
        aria-invalid={!!draft?.problem}
        aria-describedby={draft?.problem && problemId}
        inputMode={item.min < 0 ? 'text' : 'decimal'}
        enterKeyHint="next"
        autoComplete="off"
        readOnly={locked || step.name === 'saving'}
        value={draft?.text ?? entryText(item, result)}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setDraft({ text: event.target.value, base: draft ? draft.base : result, requestId: newRequestId() })}
        // A switch to another window blurs too, with the number half typed.
        onBlur={(event) => document.activeElement !== event.target && commit()}
        onKeyDown={(event) => {
          if (event.key === 'Escape' && step.name === 'typing') discard();
          if (event.key === 'Enter' && event.altKey && result && !draft) setStep({ name: 'history' });
        }}
      />
      {draft?.problem && step.name === 'typing' ? (
        <small id={problemId} className="problem" role="alert">
          {draft.problem}
        </small>
      ) : result && !draft ? (
        <button type="button" tabIndex={-1} title={t('history')} onClick={() => setStep({ name: 'history' })}>
          <ScoreText result={result} />
          <span className="unseen">{t('history')}</span>
        </button>
      ) : (
        <small>{step.name === 'saving' && t('entry.saving')}</small>
      )}
      {step.name === 'correcting' && (
        <CorrectionDialog label={label} change={step.change} onSave={(reason) => save(step.change, reason)} onClose={discard} />
      )}
      {step.name === 'conflict' && (
        <ConflictDialog
          key={step.theirs?.version}
          label={label}
          change={step.change}
          theirs={step.theirs}
          reason={step.reason}
          onSave={(reason) => save({ ...step.change, base: step.theirs, requestId: newRequestId() }, reason)}
          onClose={discard}
        />
      )}
      {step.name === 'history' && result && <HistoryDialog label={label} item={item} result={result} onClose={discard} />}
    </div>
  );
}

/** A result's points. A failing one is marked by a sign as well as by its colour. */
export function ScoreText({ result, named }: { result?: Result; named?: boolean }) {
  if (result?.score === undefined) return result && <span aria-hidden="true">···</span>;
  const points = t('results.points', { score: result.bonus ? `${result.score}+${result.bonus}` : result.score });
  if (named) return word('band', result.band) || points;
  return result.level === 'LEVEL_FAIL' ? <span className="failing">▼ {points}</span> : points;
}
