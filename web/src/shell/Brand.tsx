import { isChinese, setLanguage } from '../i18n';

export function Brand() {
  return (
    <span className="brand">
      <img src="/icon.svg" alt="" width="26" height="26" />
      Fitledger
    </span>
  );
}

/** Switches between English and Chinese. Its label is in the language that it switches to. */
export function LanguageButton() {
  const other = isChinese() ? 'en' : 'zh-CN';
  return (
    <button type="button" className="quiet" lang={other} onClick={() => setLanguage(other)}>
      {other === 'en' ? 'English' : '中文'}
    </button>
  );
}
