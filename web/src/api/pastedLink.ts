/** A built-in token or a JWT in a sign-in link, whatever follows it. */
const tokenInLink = /#token=(flt_[a-z2-7]{26}\b|[\w-]+\.[\w-]+\.[\w-]+)/;
/** A built-in token that has no letter or digit around it. */
const tokenInPunctuation = /^[^\p{L}\p{N}]*(flt_[a-z2-7]{26})[^\p{L}\p{N}]*$/u;

/**
 * Returns the token in text that was copied from a message: a link or a token, perhaps with the punctuation around it. Any
 * other token is only trimmed, because a configured admin token may contain punctuation.
 */
export const tokenFromPaste = (text: string) =>
  (tokenInLink.exec(text) ?? tokenInPunctuation.exec(text))?.[1] ?? text.replace(/^.*#token=/s, '').trim();

/** Returns the code in an invitation's link, without whatever follows it. It is '' for any other text. */
export const invitationCodeFromPaste = (text: string) => /#invite=(\w+)/.exec(text)?.[1] ?? '';
