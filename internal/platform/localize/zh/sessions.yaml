# Sessions and signing in.
"the login or the password is wrong": "账号或密码不正确"
"too many failed attempts; try again in {retry_after_seconds} seconds": "失败次数过多，请在 {retry_after_seconds} 秒后重试"
"your account has no role at present; ask the person who invited you": "您的账号目前没有任何角色，请联系邀请您的人"
"cannot be given together with a login or a password": "不能与账号或密码同时提供"
"the session has ended; sign in again": "会话已结束，请重新登录"
"the session has expired; sign in again": "会话已过期，请重新登录"
"this token is not a session's; to end it, have it revoked": "该令牌不属于任何会话；如需停用，请撤销它"
"there is no such session": "该会话不存在"
"you did not sign in with a password": "您不是通过密码登录的"
"is not your password": "与您的密码不符"
"only this server's own pages may use the session cookie; a proxy must pass the Host header on":
  "只有本服务器的页面可以使用会话 Cookie；代理必须原样转发 Host 请求头"
"someone signed in from another tab of this browser": "有人在此浏览器的另一个标签页中登录了"

# Identity providers.
"hold one region": "给出一个区域"
'the token is not valid: its issuer is "{issuer}", but this server trusts "{expected}"':
  "令牌无效：其签发者是“{issuer}”，而本服务器信任的是“{expected}”"
'the token is not valid: its audience is "{audience}", but must include "{expected}"':
  "令牌无效：其受众是“{audience}”，但必须包含“{expected}”"
"the token is not valid: it is not signed with a key that the identity provider publishes": "令牌无效：签名所用的密钥不是身份认证服务公布的密钥"
"this sign-in took too long, or began in another browser; start again": "本次登录耗时过长，或是在另一个浏览器中发起的；请重新登录"
'the identity provider refused the sign-in with "{error}"': "身份认证服务拒绝了登录（{error}）"
"no identity provider is set up for signing in": "尚未配置用于登录的身份认证服务"
'the identity provider calls its issuer "{issuer}", but oidc.issuer is "{expected}"':
  "身份认证服务公布的签发者是“{issuer}”，而 oidc.issuer 是“{expected}”"
"the identity provider is unavailable: its discovery document, which leads to its keys, could not be fetched":
  "身份认证服务暂时无法访问：无法获取其发现文档"
"the identity provider is unavailable: its signing keys could not be fetched": "身份认证服务暂时无法访问：无法获取其签名密钥"
