import type { ReactNode } from 'react';
import { saveFile } from '../api/client';
import { t } from '../i18n';
import { FormButton } from '../ui/buttons';
import type { FieldReader } from '../ui/dialogs';
import { Select } from '../ui/fields';

type Format = 'XLSX' | 'CSV';

interface Props {
  label?: string;
  subtitle: string;
  /** Set for a file of results, whose layout depends on its format. */
  ofResults?: boolean;
  /** Returns the file, and its name without the extension. */
  fetchFile: (format: Format, field: FieldReader) => Promise<{ name: string; content: BlobPart }>;
  /** Further fields of the form. */
  children?: ReactNode;
}

/** Asks for a format, and downloads a workbook or a CSV file. */
export function ExportButton({ label = t('export'), subtitle, ofResults, fetchFile, children }: Props) {
  const download = async (field: FieldReader) => {
    const extension = field('format');
    const { name, content } = await fetchFile(extension === 'csv' ? 'CSV' : 'XLSX', field);
    saveFile(content, `${name}.${extension}`);
  };
  return (
    <FormButton label={label} icon="download" subtitle={subtitle} submitLabel={t('download')} onSubmit={download}>
      {children}
      <Select
        label={t('format')}
        name="format"
        options={[
          ['xlsx', ofResults ? t('results.asWorkbook') : 'Excel (.xlsx)'],
          ['csv', ofResults ? t('results.asCSV') : 'CSV'],
        ]}
      />
    </FormButton>
  );
}
