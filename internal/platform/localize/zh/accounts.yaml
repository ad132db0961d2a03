# People, invitations and sessions.
"may not contain brackets": "不能包含括号"
"there is no such invitation": "该邀请不存在"
"the account changed during the call; try again": "账号刚刚被修改，请重试"
"there is no such person": "该用户不存在"
