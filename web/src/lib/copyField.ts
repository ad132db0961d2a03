/** Copies a field's text, and reports whether that worked. The text stays selected, so that it can be copied by hand. */
export async function copyField(field: HTMLInputElement) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Browsers offer no clipboard API on plain HTTP pages, which a school's own network often serves.
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing replaces it on such pages
    return document.execCommand('copy');
  }
}
