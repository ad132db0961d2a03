import { useAbilities } from '../../api/abilities';
import { api, downloadOptions, saveFile, unwrap } from '../../api/client';
import { useCaller } from '../../api/queries';
import type { Campaign } from '../../generated/api';
import { language, t } from '../../i18n';
import { gradeLabel } from '../../i18n/format';
import { FormButton } from '../../ui/buttons';
import { type FieldReader } from '../../ui/dialogs';
import { Select } from '../../ui/fields';
import type { ReportSelection } from './queries';

/** Downloads the results of every student in the region that the page is about. A school's are on the results page. */
export function ExportRegion({ selection: { filter }, campaign }: { selection: ReportSelection; campaign: Campaign }) {
  const caller = useCaller();
  const { mayManageSchools } = useAbilities();
  const region = filter.region || caller.region;
  if (!mayManageSchools || !region || filter.school_id) return null;
  const title = [campaign.name, region, filter.grade && gradeLabel(filter.grade)].filter(Boolean).join(' · ');
  const download = async (field: FieldReader) => {
    const format = field('format') === 'csv' ? 'EXPORT_FORMAT_CSV' : 'EXPORT_FORMAT_XLSX';
    const query = { region, grade: filter.grade, format, language: language.get() } as const;
    const file = await unwrap(
      api.GET('/v1/campaigns/{campaign_id}/export', {
        params: { path: { campaign_id: campaign.id }, query },
        ...downloadOptions,
      }),
    );
    saveFile(file, `${title}.${field('format')}`);
  };
  return (
    <FormButton
      label={t('export.regionResults')}
      icon="download"
      subtitle={title}
      submitLabel={t('download')}
      onSubmit={download}
    >
      <Select
        label={t('format')}
        name="format"
        options={[
          ['xlsx', t('results.asWorkbook')],
          ['csv', t('results.asCSV')],
        ]}
      />
      <p className="muted">{t('export.regionResultsNote')}</p>
    </FormButton>
  );
}
