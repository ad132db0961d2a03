import { useAbilities } from '../../api/abilities';
import { schoolLabel } from '../../domain/schools';
import { useUrlParams } from '../../domain/urlParams';
import { WithCampaign, type CampaignData } from '../../domain/WithCampaign';
import type { Job } from '../../generated/api';
import { t } from '../../i18n';
import { Page } from '../../ui/layout';
import { ErrorNotice } from '../../ui/states';
import { CheckedFiles } from './CheckedFiles';
import { ChooseFiles } from './ChooseFiles';
import { checkFile, checkOtherFiles, importFile, removeAllFiles, useChosenFiles, type ChosenFile } from './chosenFiles';
import { ImportedFiles } from './ImportedFiles';
import { ImportJob } from './ImportJob';
import type { DryRunActions } from './ImportOutcome';

export function ImportPage() {
  return <WithCampaign title={t('import.title')}>{(campaignData) => <Import campaignData={campaignData} />}</WithCampaign>;
}

/** The value of the URL's `tab` while the page shows several files, or one of them. */
const severalFilesTab = 'files';

const splitIds = (ids: string) => ids.split(',').filter(Boolean);

function Import({ campaignData }: { campaignData: CampaignData }) {
  const { campaign, standard, schools } = campaignData;
  const { onlySchoolId } = useAbilities();
  const [urlParams, updateUrlParams] = useUrlParams();
  const school = schools.find(({ id }) => id === (onlySchoolId || urlParams.school));
  const files = useChosenFiles().filter(
    ({ upload }) => upload.campaign_id === campaign.id && upload.school_code === (school?.code ?? ''),
  );
  const importedIds = splitIds(urlParams.jobs);
  const hasSeveral = urlParams.tab === severalFilesTab && files.length + importedIds.length > 0;
  const openFile = files.find(({ checkJobId }) => checkJobId === urlParams.job);

  // An upload ends later, when the user may have gone elsewhere. They must not be pulled back.
  const { href, pathname } = location;
  const showJob = (job?: Job) => job && location.href === href && updateUrlParams({ job: job.id, campaign: campaign.id });
  const addImported = (job: Job) =>
    location.pathname === pathname &&
    updateUrlParams(({ jobs }) => ({ jobs: [...splitIds(jobs), job.id].join(',') }), { replace: true });
  const startOver = () => {
    removeAllFiles();
    updateUrlParams({ job: '', jobs: '', tab: '' });
  };
  const actionsOn = ({ id, upload }: ChosenFile): DryRunActions => ({
    answers: upload.answers,
    repeat: (changes) => {
      void checkFile(id, changes).then(showJob);
      if (changes.mapping && changes.mapping.join() !== (upload.answers.mapping ?? []).join()) checkOtherFiles(id);
    },
    repeatForAllFiles: () => {
      void checkFile(id, {}).then(showJob);
      checkOtherFiles(id);
    },
    confirm: hasSeveral ? undefined : () => void importFile(id).then(showJob),
  });

  const isAtStart = !urlParams.job && !hasSeveral;
  const failure = isAtStart ? files[0]?.failure : openFile?.failure;
  return (
    <Page
      title={t('import.title')}
      subtitle={isAtStart ? t('import.subtitle') : [campaign.name, schoolLabel(school, schools)].filter(Boolean).join(' · ')}
    >
      <ErrorNotice error={failure?.error} retry={failure?.retry && (() => failure.retry?.().then(showJob))} />
      {urlParams.job ? (
        <ImportJob
          key={urlParams.job}
          id={urlParams.job}
          standard={standard}
          busy={!!openFile?.uploads}
          dryRunActions={openFile && actionsOn(openFile)}
          isOneOfSeveral={hasSeveral}
          onLeave={hasSeveral ? () => updateUrlParams({ job: '' }) : startOver}
        />
      ) : hasSeveral ? (
        <>
          {importedIds.length > 0 && <ImportedFiles ids={importedIds} items={standard.items} onChooseOtherFiles={startOver} />}
          {files.length > 0 && (
            <CheckedFiles
              files={files}
              items={standard.items}
              areLeftOver={importedIds.length > 0}
              onImported={addImported}
              onCancel={startOver}
            />
          )}
        </>
      ) : (
        <ChooseFiles
          campaignData={campaignData}
          school={school}
          waitingCount={files.length}
          onChecking={showJob}
          onSeveral={() => updateUrlParams({ tab: severalFilesTab, jobs: '', campaign: campaign.id })}
        />
      )}
    </Page>
  );
}
