const lastTokenByCampaign = new Map<number, string>();
let lastToken: string | undefined;

/**
 * Returns the consistency token of this tab's last write, to one campaign or to any. A read that is given the token
 * includes that write.
 */
export const consistencyToken = (campaign?: number) => (campaign ? lastTokenByCampaign.get(campaign) : lastToken);

/** Stores the consistency token that a write has just returned. */
export function rememberWrite(campaign: number, token: string) {
  lastTokenByCampaign.set(campaign, token);
  lastToken = token;
}
