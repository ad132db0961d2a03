import { LocalAddressNotice, useSignInLink } from '../../domain/links';
import type { CreateClassTokensResponse } from '../../generated/api';
import { t } from '../../i18n';
import { formatDate } from '../../i18n/format';
import { Icon } from '../../ui/Icon';
import { QRCode } from '../../ui/QRCode';
import { ShownOnceDialog } from '../../ui/ShownOnceDialog';
import { Notice } from '../../ui/states';

export interface Slips extends CreateClassTokensResponse {
  schoolName: string;
  className: string;
}

/** Shows slips to print. A browser does not say whether they were printed, so closing always asks first. */
export function SlipsDialog({ slips, onClose }: { slips: Slips; onClose: () => void }) {
  const signInLink = useSignInLink();
  return (
    <ShownOnceDialog title={t('tokens.forClass')} subtitle={t('tokens.printOnce')} wide isSaved={false} onClose={onClose}>
      <div className="no-print stack">
        <LocalAddressNotice />
        {slips.revoked_count > 0 && <Notice tone="success">{t('tokens.revokedCount', { count: slips.revoked_count })}</Notice>}
        {slips.left_count > 0 && <Notice>{t('tokens.leftCount', { count: slips.left_count })}</Notice>}
        <div>
          <button type="button" className="primary" onClick={() => print()}>
            <Icon name="print" />
            {t('print')}
          </button>
        </div>
      </div>
      <ul className="slips">
        {slips.tokens.map(
          ({ student_name, student_no, token }) =>
            token && (
              <li key={token.id}>
                <QRCode text={signInLink(token.secret)} />
                <div>
                  <strong>{student_name}</strong>
                  <small>{slips.schoolName}</small>
                  <small>{slips.className}</small>
                  <small>{student_no}</small>
                  <small>{t(token.role === 'ROLE_GUARDIAN' ? 'tokens.guardianSlip' : 'tokens.slip')}</small>
                  {token.expire_time && <small>{t('tokens.validUntil', { date: formatDate(token.expire_time) })}</small>}
                  <code>{signInLink(token.secret)}</code>
                </div>
              </li>
            ),
        )}
      </ul>
    </ShownOnceDialog>
  );
}
