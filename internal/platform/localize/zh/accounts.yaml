# Accounts, and accepting invitations.
"may not contain brackets or colons": "不能包含括号或冒号"
"that grant is equal to yours; ask someone above you to remove it": "这项授权与您的同级，请联系上级移除"
"this login has an account already, and that password does not open it; give the password that you sign in with": "该账号已存在，而密码不符；请输入您登录时使用的密码"
"there is no such invitation": "该邀请不存在"
"the account changed during the call; try again": "账号刚刚被修改，请重试"
"there is no such person": "该用户不存在"
