import type { RegionAccessChange } from '../../generated/api';
import { t } from '../../i18n';
import { formatList } from '../../i18n/format';
import { Notice } from '../../ui/states';

/** Says who gains and who loses sight through a change of the tree. */
export function AccessChanges({ changes }: { changes: RegionAccessChange[] }) {
  if (changes.length === 0) return <p className="muted">{t('regions.sameAccess')}</p>;
  return (
    <Notice tone="warning">
      {changes.map(({ region, gains, loses, people, tokens, student_tokens }) => {
        const holders = [...people, ...tokens, student_tokens > 0 && t('regions.studentLinks', { count: student_tokens })].filter(
          (holder) => typeof holder === 'string',
        );
        return (
          <p key={region} className="two-lines">
            <span>{t(gains && loses ? 'regions.seeOthers' : gains ? 'regions.seeMore' : 'regions.seeLess', { region })}</span>
            <small>{holders.length > 0 ? formatList(holders) : t('regions.noHolders')}</small>
          </p>
        );
      })}
    </Notice>
  );
}
